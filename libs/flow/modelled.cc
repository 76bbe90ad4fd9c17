// Propagation through calls whose code is not the app's: by a model, or else by a default.
#include <algorithm>

#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using dex::Op;
using How = Move::How;

using StepKind = PathStep::Kind;

std::uint32_t first_argument(const Place& call) {
  return call.instruction().op == Op::kInvokeStatic ? 0 : 1;
}

bool constructs(const program::Program& program, const Place& call) {
  return program.text(program.method(call.called()).name) == "<init>";
}

bool stores_its_argument(std::string_view name) {
  constexpr std::array kVerbs = {"add",    "append", "put",  "write", "print",
                                 "insert", "update", "push", "offer"};
  return std::ranges::any_of(kVerbs, [&](const char* verb) { return name.starts_with(verb); });
}

}  // namespace

// A constructor's result is its receiver.
std::optional<std::uint32_t> Propagation::slot_of(const Place& call, const End& end) const {
  if (end.kind == End::Kind::kArgument) return first_argument(call) + end.position;
  const bool is_receiver = end.kind == End::Kind::kThis ||
                           (end.kind == End::Kind::kResult && constructs(program_, call));
  return is_receiver && first_argument(call) == 1 ? std::optional(0U) : std::nullopt;
}

std::optional<std::uint32_t> Propagation::key_slot_of(const Place& call, const End& end) {
  if (end.key == End::Key::kThis) return 0;
  return end.key == End::Key::kArgument ? std::optional(first_argument(call) + end.key_position)
                                        : std::nullopt;
}

std::vector<PathStep> Propagation::keys_of(const Place& call, const End& end) {
  if (const auto slot = key_slot_of(call, end)) return keys_at(call, *slot);
  if (end.key == End::Key::kNamed) return {{StepKind::kProperty, paths_.key(end.name)}};
  if (end.key == End::Key::kEverything) return {{StepKind::kEverything}};
  return {PathStep()};
}

// What lies at `end`, given that operand `slot` has the data at `path`.
std::optional<Path> Propagation::take(const Place& call, const End& end, std::uint32_t slot,
                                      Path path) {
  const bool is_here =
      end.kind == End::Kind::kArguments ? slot >= first_argument(call) : slot_of(call, end) == slot;
  if (!is_here) return std::nullopt;
  if (end.key == End::Key::kNone) return path;
  path = paths_.past_result(path);
  for (const PathStep key : keys_of(call, end)) {
    if (const auto found = paths_.below(path, key)) return found;
  }
  return std::nullopt;
}

void Propagation::give(const From& from, const Place& call, const End& end, Path path,
                       std::uint32_t since) {
  if (end.kind == End::Kind::kSink) return sink(from, call, end.name);
  if (end.kind == End::Kind::kStore) {
    put_in_store(from, call, store_number(end.name), key_slot_of(call, end), path);
    if (end.name != "file") return;
    // With its name unknown, a file is still known by the object or the text that names it.
    const std::uint32_t name = first_argument(call) + end.key_position;
    written(from, call, name, paths_.only({}), since);
    written(from, call, name, paths_.only({StepKind::kContent}), since);
    return;
  }
  const auto slot = slot_of(call, end);
  for (const PathStep key : keys_of(call, end)) {
    const auto inside = end.key == End::Key::kNone ? path : paths_.prepend(key, path);
    if (!inside) {
      escape(from, path);
    } else if (!slot) {
      if (end.kind == End::Kind::kResult)
        holds(from, call, *inside, since == call.index ? kAlways : since);
    } else if (!constructs(program_, call)) {
      written(from.by(since == call.index && path == kWhole ? hop_at(call, Hop::Kind::kWrite)
                                                            : from.hop),
              call, *slot, *inside, since);
    } else {
      for (const Value made : call.values->origins({call.index, 0})) {
        // A superclass's constructor changes an object that its caller has too.
        if (call.values->is_parameter(made))
          written(from, call, 0, *inside == kWhole ? paths_.only({}) : *inside, since);
        if (!call.values->is_parameter(made)) holds(from, call.at(made), *inside, since);
      }
    }
  }
}

void Propagation::carry(const From& from, const Place& call, const Move& move, Path path) {
  if (move.how != How::kSame) path = paths_.past_result(path);
  if (move.how == How::kWrites ||
      (move.how != How::kSame && move.how != How::kDeep && !paths_.is_shown(path)))
    return;
  const bool is_boolean =
      move.to.kind == End::Kind::kResult &&
      program_.descriptor(program_.return_type(program_.method(call.called()).proto)) == "Z";
  if (move.how == How::kTested || is_boolean) {
    if (move.how != How::kSame || move.from.key != End::Key::kNone)
      holds(from, call, paths_.only({StepKind::kTest}));
    return;
  }
  if (move.how != How::kSame) path = kWhole;
  // Copying all of one container into another fills it, and does not replace it.
  if (path == kWhole && move.to.key == End::Key::kNone && slot_of(call, move.to) &&
      !constructs(program_, call))
    path = paths_.only({});
  give(from, call, move.to, path, call.index);
}

// Whether the data lies in a field that its object's toString reads.
bool Propagation::is_printed(Path path) const {
  while (paths_.starts_with(path, StepKind::kKey)) path = paths_.rest(path);
  if (!paths_.starts_with(path, StepKind::kField)) return false;
  return std::ranges::any_of(
      program_.sites(FieldId{paths_.first(path).id}), [&](program::Site site) {
        return program_.text(program_.method(site.method).name) == "toString";
      });
}

void Propagation::apply(const From& from, const Node& fact, const Place& call, std::uint32_t slot,
                        const Model& model, bool in_order) {
  for (const Move& move : model.moves) {
    const auto path = take(call, move.from, slot, fact.path);
    if (!path) continue;
    const bool is_alias = move.how == How::kSame && move.from.key == End::Key::kNone &&
                          move.to.key == End::Key::kNone;
    if (move.to.kind == End::Kind::kIntent) {
      if (in_order) send_intent(from, call, slot, move.to, *path);
    } else if (in_order) {
      carry(is_alias ? from.by({}) : from, call, move, *path);
    } else if (move.how == How::kSame && *path != kWhole && move.to.kind != End::Kind::kStore) {
      give(from.by({}), call, move.to, *path, fact.since);
    }
  }
  for (const Callback& callback : model.callbacks) {
    const auto path = take(call, callback.from, slot, fact.path);
    if (!path) continue;
    if (callback.to.ends_with("->toString")) {
      // Turning an object into text runs its own method, and the model carries on with the result.
      if (in_order && is_printed(*path)) carry(from, call, model.moves[0], kWhole);
      continue;
    }
    const std::vector<Tag> tags = callback.to.ends_with("->handleMessage") && *path != kWhole
                                      ? tags_of_message(constants_, call, slot)
                                      : std::vector<Tag>();
    for (const MethodId target : dispatch_.overrides(
             callback.to, call, callback.on ? slot_of(call, *callback.on) : std::nullopt)) {
      hand_to(from, target, callback.parameter + 1, *path, tags);
    }
  }
}

// The object that `call` returned or constructed was written to.
void Propagation::apply_backward(const From& from, const Node& fact, const Place& call) {
  const Model& model = *models_.of(call.called());
  if (!model.channel.empty() && paths_.is_shown(fact.path))
    sink(from.by(hop_at(call, Hop::Kind::kChannel)), call, model.channel);
  bool traced = !model.channel.empty();
  for (const Move& move : model.moves) {
    if (move.how == How::kWrites) give(from.by(hop_at(call)), call, move.to, kWhole, fact.since);
    if (move.how != How::kSame || move.to.kind != End::Kind::kResult ||
        move.to.key != End::Key::kNone)
      continue;
    const auto slot = slot_of(call, move.from);
    if (!slot || (*slot == 0 && constructs(program_, call))) continue;
    traced = true;
    for (const PathStep key : keys_of(call, move.from)) {
      const auto inside =
          move.from.key == End::Key::kNone ? fact.path : paths_.prepend(key, fact.path);
      if (inside) written(from, call, *slot, *inside, fact.since);
    }
  }
  if (!traced && !constructs(program_, call)) escape(from, fact.path);
}

// What goes in comes out of the result. Setters and getters of one name pair up, and the usual
// verbs put their argument into the receiver.
void Propagation::apply_default(const From& from, const Place& call, std::uint32_t slot,
                                Path path) {
  if (const MethodId callee = hierarchy_.resolve(call.called());
      inputs_.native_sinks && callee && (program_.definition(callee)->access & dex::kNative) != 0 &&
      paths_.is_shown(path)) {
    for (const auto to :
         inputs_.native_sinks({call.method, call.instruction().offset}, callee, slot))
      sink(from, call, to);
  }
  const program::Method& called = program_.method(call.called());
  const std::string_view name = program_.text(called.name);
  const bool has_receiver = first_argument(call) == 1;
  const auto parameters = program_.parameters(called.proto);
  const std::size_t position = slot - first_argument(call);
  const TypeId type = position < parameters.size() ? parameters[position] : called.owner;
  const bool is_opaque =
      std::ranges::any_of(opaque_, [&](TypeId opaque) { return hierarchy_.is_a(type, opaque); });
  if (is_opaque && (slot > 0 || !has_receiver || !paths_.starts_with(path, StepKind::kProperty)))
    return;
  const bool is_fluent = has_receiver && program_.return_type(called.proto) == called.owner;
  if (has_receiver && slot > 0 && name.starts_with("set")) {
    const End property{.kind = End::Kind::kThis, .key = End::Key::kNamed, .name = name.substr(3)};
    give(from, call, property, path, call.index);
    if (is_fluent)
      give(from, call, {.key = End::Key::kNamed, .name = property.name}, path, call.index);
    return;
  }
  if (has_receiver && slot == 0 && paths_.starts_with(path, StepKind::kProperty)) {
    if (is_fluent || name == "build") holds(from.by({}), call, path);
    const bool is_getter =
        name.starts_with("get") && paths_.first(path).id == paths_.key(name.substr(3));
    if (is_getter) holds(from, call, paths_.rest(path));
    if (name != "toString" || program_.descriptor(called.owner).starts_with("Landroid/")) return;
  }
  const std::string_view result = program_.descriptor(program_.return_type(called.proto));
  if (result == "Ljava/lang/String;" && hierarchy_.is_platform(called.owner) && is_printed(path)) {
    path = kWhole;
  }
  if (!paths_.is_shown(paths_.past_result(path))) return;
  const bool builds = is_fluent && program_.descriptor(called.owner).ends_with("Builder;");
  if (has_receiver && slot > 0 && (builds || stores_its_argument(name))) {
    give(from, call, {.kind = End::Kind::kThis, .key = End::Key::kAny}, kWhole, call.index);
  }
  // A number that picks one of Android's objects is not in that object.
  if (program_.descriptor(type).size() == 1 && result.starts_with("Landroid/")) return;
  if (slot > 0 || name != "<init>") carry(from, call, {.how = How::kShown}, path);
}

void Propagation::apply_reflected(const From& from, const Place& call,
                                  const ReflectiveCall& reflective, std::uint32_t slot, Path path) {
  const Model* model = models_.of(reflective);
  const bool is_arguments = slot == (reflective.name == "<init>" ? 1U : 2U);
  if (model == nullptr || slot == 0) return;
  for (const Move& move : model->moves) {
    if (is_arguments == (move.from.kind == End::Kind::kThis)) continue;
    if (move.to.kind == End::Kind::kSink && paths_.is_shown(path)) sink(from, call, move.to.name);
    if (move.to.kind == End::Kind::kThis && paths_.is_shown(path))
      written(from, call, 1, paths_.only({}), call.index);
    if (move.to.kind == End::Kind::kStore)
      put_in_store(from, call, store_number(move.to.name), std::nullopt, kWhole);
  }
}

}  // namespace tripod::flow
