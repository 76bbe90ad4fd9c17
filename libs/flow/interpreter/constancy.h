// Whether any code in the app could change a field, or what it holds.
#pragma once

#include <map>
#include <set>

#include "flow/interpreter/library.h"
#include "flow/interpreter/members.h"
#include "program/values.h"

namespace tripod::flow::interpreter {

// Fields are definitions. Reflection and native code are not seen.
class Constancy {
 public:
  // The code that the interpreter ran to make a value, and whose changes are therefore part of it.
  struct Maker {
    MethodId method;
    bool with_helpers = false;  // Also the methods that only it calls.
    friend auto operator<=>(const Maker&, const Maker&) = default;
  };

  Constancy(const program::Program& program, const Members& members, Library& library, Heap& heap)
      : program_(program), members_(members), library_(library), heap_(heap) {}

  // The methods that assign a field, each once.
  const std::vector<MethodId>& writers(FieldId field);
  bool is_assigned_only_by(FieldId field, Maker maker);
  // Whether a method is a constructor that assigns the field of no object but its own.
  bool assigns_only_its_receiver(MethodId method, FieldId field);
  // Whether all other code only reads the array or the like that a field holds. `nested` is for
  // one that holds others.
  bool is_only_read(FieldId field, Maker maker, bool nested);

 private:
  struct Search {
    Maker maker;
    bool nested = false;
    std::set<FieldId> fields;
    std::set<std::pair<MethodId, program::Value>> seen;
    std::vector<std::pair<MethodId, program::Value>> pending;
    std::map<MethodId, Result<program::Values>> values;
  };

  bool is_part_of(MethodId method, Maker maker, int depth = 0);
  const program::Values* values_of(Search& search, MethodId method);
  bool follow_site(Search& search, program::Site site);
  bool follow_field(Search& search, FieldId field);
  bool follow_call(Search& search, MethodId callee, dex::Op op, std::uint32_t slot);
  bool follow_use(Search& search, MethodId method, const program::Values& values,
                  program::Operand use);

  const program::Program& program_;
  const Members& members_;
  Library& library_;
  Heap& heap_;
  std::map<FieldId, std::vector<MethodId>> writers_;
  std::map<std::pair<MethodId, MethodId>, bool> helpers_;
  std::map<std::pair<MethodId, FieldId>, bool> own_assignments_;
  std::map<std::tuple<FieldId, Maker, bool>, bool> only_read_;
};

}  // namespace tripod::flow::interpreter
