// The strings, numbers and classes that an operand may hold.
#pragma once

#include <functional>
#include <unordered_map>

#include "flow/origins.h"
#include "program/api_index.h"
#include "program/ownership.h"

namespace tripod::flow {

// Stands in a string for a part that is not known.
inline constexpr std::string_view kUnknownPart = "\u2026";

struct Constant {
  enum class Kind : std::uint8_t {
    kUnknown,
    kText,    // Also what is made from text, such as a Uri, a URL or a File.
    kNumber,  // In decimal. Null is 0.
    kClass,   // A descriptor.
    kField,   // A static field of the platform: Lpkg/Class;->NAME.
  };
  Kind kind = Kind::kUnknown;
  std::string value;

  bool is_exact() const {
    return kind != Kind::kUnknown && value.find(kUnknownPart) == std::string::npos;
  }
  friend auto operator<=>(const Constant&, const Constant&) = default;
};

using StringResources = std::function<std::optional<std::string>(std::uint32_t id)>;

// One evaluation that serves call arguments, intent targets, reflection, map keys and array
// indexes.
class Constants {
 public:
  Constants(const program::Hierarchy& hierarchy, const program::ApiIndex& apis,
            const program::Ownership& ownership, const DecodedStrings& decoded,
            StringResources resources, Notes& notes);

  const program::Hierarchy& hierarchy() const { return hierarchy_; }
  const program::ApiIndex& apis() const { return apis_; }
  const program::Ownership& ownership() const { return ownership_; }
  Bodies& bodies() { return bodies_; }

  // A search from a place in `method`. One from library code looks less far.
  Trace trace_from(MethodId method);

  // Sorted and distinct. It holds a kUnknown if the operand may be something else too.
  std::vector<Constant> of(const Place& user, std::uint32_t slot);
  std::vector<Constant> of(Trace& trace, const Place& user, std::uint32_t slot);

  // What each element may be, if the operand is an array or a list that is filled where it is made.
  std::vector<std::vector<Constant>> elements_of(const Place& user, std::uint32_t slot);

  // What the instruction itself yields.
  std::vector<Constant> yielded_by(const Place& place);

  // The classes of the objects in an operand; nothing if some of them are not known.
  std::optional<std::vector<TypeId>> classes(Trace& trace, const Place& user, std::uint32_t slot);

 private:
  enum class Rule : std::uint8_t {
    kFirst,
    kSecond,
    kLast,
    kConcat,
    kPath,
    kAppend,
    kBuilt,
    kSubstring,
    kFormat,
    kResource,
    kNameOfClass,
    kClassNamed,
    kClassOf,
    kNewInstance,
    kMessage,
    kScheme,
    kParts,
    kListOf,
    kAdd,
    kFieldNamed,
    kFolder,
    kLowerCase,
    kSplit,
    kJoin,
    kOwnName,
  };

  void bind_rules();
  std::vector<Constant> evaluate(Trace& trace, const Place& place);
  std::vector<Constant> evaluate_call(Trace& trace, const Place& call);
  std::vector<Constant> declared_classes(Trace& trace, const Place& call);
  std::vector<Constant> evaluate_static(const Place& read) const;
  std::vector<Constant> evaluate_arithmetic(Trace& trace, const Place& place);
  std::vector<Constant> evaluate_builder(Trace& trace, const Place& finish);
  std::vector<Constant> evaluate_format(Trace& trace, const Place& call);
  std::vector<Constant> evaluate_join(Trace& trace, const Place& call);
  std::vector<Constant> pieces_of(Trace& trace, const Place& read);
  std::vector<std::vector<Constant>> elements_of(Trace& trace, const Place& user,
                                                 std::uint32_t slot);
  std::vector<Constant> text_of(Trace& trace, const Place& call, std::uint32_t slot);
  std::optional<Rule> rule_for(const Place& call) const;

  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  const program::ApiIndex& apis_;
  const program::Ownership& ownership_;
  const DecodedStrings& decoded_;
  StringResources resources_;
  Bodies bodies_;
  std::unordered_map<std::uint32_t, Rule> rules_;  // By MethodId.
};

}  // namespace tripod::flow
