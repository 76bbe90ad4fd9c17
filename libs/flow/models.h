// What is known of the platform's methods in place of their code, bound to one app.
#pragma once

#include <unordered_map>

#include "flow/reflection.h"
#include "proto/flow_models.pb.h"

namespace tripod::flow {

const pb::FlowModels& flow_models();

// One end of a move.
struct End {
  enum class Kind : std::uint8_t { kThis, kResult, kArgument, kArguments, kStore, kSink, kIntent };
  enum class Key : std::uint8_t { kNone, kAny, kThis, kArgument, kNamed, kEverything };
  Kind kind = Kind::kResult;
  Key key = Key::kNone;
  std::uint8_t position = 0;      // For Kind::kArgument.
  std::uint8_t key_position = 0;  // For Key::kArgument.
  std::string_view name;          // Of a store, a sink, a kind of component, or a named key.
};

struct Move {
  enum class How : std::uint8_t {
    kSame,    // ->  The same object: what is inside stays where it is, and writes reach both.
    kShown,   // ~>  Made from what the platform can see of it.
    kDeep,    // =>  Made from all that it refers to.
    kTested,  // ?>  Tells something about it.
    kWrites,  // What is written to one goes on to the other.
  };
  End from;
  End to;
  How how = How::kSame;
};

struct Callback {
  End from;
  std::string_view to;
  std::uint32_t parameter;
  std::optional<End> on;
};

struct Model {
  std::vector<Move> moves;
  std::vector<Callback> callbacks;
  std::string_view channel;
  bool replaces_code = false;  // Else it only marks a source, and data moves as it would anyway.
};

struct SourceModel {
  MethodId method;
  const pb::FlowModel* written;
  End into;
};

Result<End> parse_end(std::string_view text);
Result<Move> parse_move(std::string_view text);

class Models {
 public:
  explicit Models(const program::ApiIndex& apis, const program::Hierarchy& hierarchy);

  // Null if nothing is known of it.
  const Model* of(MethodId method) const {
    const auto found = bound_.find(method.value);
    return found == bound_.end() ? nullptr : &models_[found->second];
  }
  const Model* of(const ReflectiveCall& call) const;
  std::span<const SourceModel> sources() const { return sources_; }
  // The methods with a move out of the named store.
  std::span<const MethodId> readers(std::string_view store) const;

 private:
  std::vector<MethodId> named_by(const pb::FlowModel& written) const;
  std::vector<TypeId> classes_with(std::string_view text) const;

  const program::ApiIndex& apis_;
  const program::Hierarchy& hierarchy_;
  std::vector<Model> models_;
  std::unordered_map<std::uint32_t, std::size_t> bound_;
  std::vector<SourceModel> sources_;
  std::map<std::string_view, std::vector<MethodId>> readers_;
};

}  // namespace tripod::flow
