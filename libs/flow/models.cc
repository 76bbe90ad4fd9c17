#include "flow/models.h"

#include <algorithm>
#include <set>

#include "base/split.h"

namespace tripod {
namespace embedded {
std::string_view flow_models();
}

namespace flow {
namespace {

bool is_digit(std::string_view text) {
  return text.size() == 1 && text[0] >= '0' && text[0] <= '9';
}

// The models are built in and a test parses them all, so a failure here is our own bug.
Model compile(const pb::FlowModel& written) {
  Model model{.channel = written.channel()};
  for (const std::string& move : written.moves()) model.moves.push_back(parse_move(move).value());
  for (const pb::FlowCallback& callback : written.callbacks()) {
    model.callbacks.push_back(
        {parse_end(callback.from()).value(), callback.to(), callback.parameter()});
    if (!callback.on().empty()) model.callbacks.back().on = parse_end(callback.on()).value();
  }
  model.replaces_code =
      written.source().empty() || !written.moves().empty() || !written.callbacks().empty();
  return model;
}

}  // namespace

const pb::FlowModels& flow_models() {
  static const pb::FlowModels kModels = [] {
    pb::FlowModels parsed;
    parsed.ParseFromString(std::string(embedded::flow_models()));
    return parsed;
  }();
  return kModels;
}

Result<End> parse_end(std::string_view text) {
  const auto [base, bracketed] = split_once(text, "[");
  const std::string_view key = split_once(bracketed, "]").first;
  End end;
  if (base == "this" || base == "result" || base == "args") {
    end.kind = base == "this"   ? End::Kind::kThis
               : base == "args" ? End::Kind::kArguments
                                : End::Kind::kResult;
  } else if (is_digit(base)) {
    end = {.kind = End::Kind::kArgument, .position = static_cast<std::uint8_t>(base[0] - '0')};
  } else if (base.starts_with('$') || base.starts_with('!') || base.starts_with('@')) {
    end.kind = base[0] == '$'   ? End::Kind::kStore
               : base[0] == '!' ? End::Kind::kSink
                                : End::Kind::kIntent;
    end.name = base.substr(1);
  } else {
    return fail("'{}' is no end of a move", text);
  }
  if (key == "*") {
    end.key = End::Key::kAny;
  } else if (key == "this") {
    end.key = End::Key::kThis;
  } else if (key == "all") {
    end.key = End::Key::kEverything;
  } else if (is_digit(key)) {
    end.key = End::Key::kArgument;
    end.key_position = key[0] - '0';
  } else if (key.starts_with('=') && end.name.empty()) {
    end.key = End::Key::kNamed;
    end.name = key.substr(1);
  } else if (!key.empty()) {
    return fail("'{}' has no valid key", text);
  }
  return end;
}

Result<Move> parse_move(std::string_view text) {
  constexpr std::array<std::string_view, 5> kArrows = {"->", "~>", "=>", "?>", "writes"};
  const std::vector<std::string_view> words = split(text, ' ');
  const auto* arrow = words.size() == 3 ? std::ranges::find(kArrows, words[1]) : kArrows.end();
  if (arrow == kArrows.end()) return fail("'{}' is no move", text);
  const End from = TRIPOD_TRY(parse_end(words[0]));
  const End to = TRIPOD_TRY(parse_end(words[2]));
  return Move{from, to, static_cast<Move::How>(arrow - kArrows.begin())};
}

Models::Models(const program::ApiIndex& apis, const program::Hierarchy& hierarchy)
    : apis_(apis), hierarchy_(hierarchy) {
  for (const pb::FlowModel& written : flow_models().models()) {
    const Model& model = models_.emplace_back(compile(written));
    const End into = written.into().empty() ? End() : parse_end(written.into()).value();
    for (const MethodId method : named_by(written)) {
      if (!written.source().empty()) sources_.push_back({method, &written, into});
      for (const Move& move : model.moves) {
        if (move.from.kind == End::Kind::kStore) readers_[move.from.name].push_back(method);
      }
      if (model.replaces_code) bound_.emplace(method.value, models_.size() - 1);
    }
  }
}

const Model* Models::of(const ReflectiveCall& call) const {
  const auto names_it = [&](const std::string& api) { return call.is(api, hierarchy_); };
  for (int i = 0; i < flow_models().models_size(); ++i) {
    if (models_[i].replaces_code &&
        std::ranges::any_of(flow_models().models(i).methods(), names_it))
      return &models_[i];
  }
  return nullptr;
}

std::span<const MethodId> Models::readers(std::string_view store) const {
  const auto found = readers_.find(store);
  return found == readers_.end() ? std::span<const MethodId>() : found->second;
}

std::vector<TypeId> Models::classes_with(std::string_view text) const {
  const program::Program& program = hierarchy_.program();
  std::set<TypeId> classes;
  if (const program::StringId id = program.find_string(text)) {
    for (const program::Site site : program.sites(id))
      classes.insert(program.method(site.method).owner);
  }
  return {classes.begin(), classes.end()};
}

std::vector<MethodId> Models::named_by(const pb::FlowModel& written) const {
  const program::Program& program = hierarchy_.program();
  std::vector<MethodId> methods;
  const auto add = [&](const std::vector<MethodId>& more) {
    methods.insert(methods.end(), more.begin(), more.end());
  };
  for (const std::string& name : written.methods()) {
    if (written.class_with().empty()) {
      add(apis_.methods(name));
    } else {
      for (const TypeId type : classes_with(written.class_with())) add(apis_.methods(type, name));
    }
  }
  if (written.annotated_as_in().empty()) return methods;
  std::set<TypeId> annotations;
  for (const TypeId parser : classes_with(written.annotated_as_in())) {
    for (const dex::DefinedMethod& method : program.find_class(parser)->methods) {
      for (const program::Use use : program.uses({method.index})) {
        if (use.op() == dex::Op::kInstanceOf) annotations.insert({use.target});
      }
    }
  }
  for (const program::Class& defined :
       annotations.empty() ? program.classes().first(0) : program.classes()) {
    if ((defined.access & dex::kInterface) == 0) continue;
    for (const auto& [method, type] : program.annotations(defined)) {
      if (annotations.contains(type)) methods.push_back(method);
    }
  }
  return methods;
}

}  // namespace flow
}  // namespace tripod
