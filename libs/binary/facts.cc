#include "binary/facts.h"

#include <algorithm>

#include "base/text.h"

namespace tripod::binary {
namespace {

// Rationed by capability, so that padding a file with one cannot crowd out another.
constexpr std::size_t kMaxFunctionsEach = 8;
constexpr int kMaxUsesOfOneInFunction = 4;
constexpr std::size_t kMaxValueBytes = 300;
constexpr std::size_t kMaxRouteCalls = 32;

struct Use {
  Point at;
  std::string_view capability;
  std::string_view api;
  const native::Text* text = nullptr;
};

struct Function {
  std::vector<Use> uses;
  std::set<std::string_view> capabilities;
};

// Those that do the most come first.
std::vector<Function> functions_with_uses(LoadedBinary& binary) {
  std::map<FunctionId, Function> by_id;
  const auto add = [&](const Use& use) {
    Function& function = by_id[use.at.function];
    if (std::ranges::count(function.uses, use.capability, &Use::capability) <
        kMaxUsesOfOneInFunction)
      function.uses.push_back(use);
    function.capabilities.insert(use.capability);
  };
  for (const ApiUse& use : binary.api_uses()) {
    if (const auto capability = binary.knowledge().capability_of(use.api); !capability.empty())
      add({use.at, capability, use.api});
  }
  for (const TellingText& telling : binary.texts()) {
    if (telling.capability.empty()) continue;
    for (const Point at : telling.uses) add({at, telling.capability, "", &telling.text});
  }
  std::vector<Function> functions;
  functions.reserve(by_id.size());
  for (auto& [id, function] : by_id) functions.push_back(std::move(function));
  std::ranges::stable_sort(functions, std::greater(),
                           [](const Function& function) { return function.capabilities.size(); });
  return functions;
}

void add_string(std::string_view capability, const native::Text& text, pb::CodePoint at,
                pb::MethodFacts& facts) {
  pb::StringUse& string = *facts.add_strings();
  string.set_capability(std::string(capability));
  string.set_value(shorten(text.value, kMaxValueBytes));
  *string.mutable_at() = std::move(at);
}

pb::MethodFacts describe_function(Function& function, Citations& citations) {
  pb::MethodFacts facts;
  std::ranges::stable_sort(function.uses, {}, &Use::at);
  for (const Use& use : function.uses) {
    auto cited = citations.cite(use.at, use.api);
    if (!cited) continue;
    facts.set_method(cited->point.method());
    if (use.text != nullptr) {
      add_string(use.capability, *use.text, std::move(cited->point), facts);
      continue;
    }
    pb::Call& call = *facts.add_calls();
    call.set_capability(std::string(use.capability));
    *call.mutable_at() = std::move(cited->point);
    for (pb::Argument& argument : cited->arguments) *call.add_arguments() = std::move(argument);
  }
  return facts;
}

}  // namespace

void Routes::add(std::map<FunctionId, std::vector<pb::Route>> roots) {
  std::erase_if(roots,
                [](const auto& root) { return root.first == kNoFunction || root.second.empty(); });
  std::vector<FunctionId> functions;
  functions.reserve(roots.size());
  for (const auto& [function, ways] : roots) functions.push_back(function);
  reach_.add_roots(functions);
  outside_.merge(roots);
}

void Routes::add(pb::Entry::Kind kind, std::span<const FunctionId> roots) {
  for (const FunctionId root : roots) {
    if (root != kNoFunction && !reach_.reaches(root) && kind != pb::Entry::callback)
      kinds_.emplace(root, kind);
  }
  reach_.add_roots(roots);
}

void Routes::add_own_entries() {
  const native::Image& image = binary_.image();
  const native::CodeMap& code = binary_.code();
  // The entry of an ELF library is never run, and that of a DLL is run as it loads.
  if (image.entry && (image.kind == "program" || image.format == native::Format::kPe)) {
    add(image.kind == "program" ? pb::Entry::main : pb::Entry::initializer,
        std::array{code.starting_at(*image.entry)});
  }
  std::vector<FunctionId> roots;
  roots.reserve(image.initializers.size());
  for (const Address address : image.initializers) roots.push_back(code.starting_at(address));
  add(pb::Entry::initializer, std::exchange(roots, {}));
  for (const native::Symbol& symbol : image.exports)
    roots.push_back(code.starting_at(symbol.address));
  add(pb::Entry::library_export, roots);
}

void Routes::find(FunctionId function, RouteList& routes) {
  if (!reach_.reaches(function) && entry_count() > 0 && !std::exchange(has_tables_, true))
    add(pb::Entry::callback, native::functions_in_tables(binary_.code()));
  if (!reach_.reaches(function)) return;
  auto path = reach_.path_to(function);
  const FunctionId root = path.empty() ? function : path[0].from;
  if (path.size() > kMaxRouteCalls)
    path.erase(path.begin() + kMaxRouteCalls / 2, path.end() - kMaxRouteCalls / 2);
  if (const auto ways = outside_.find(root); ways != outside_.end()) {
    routes.Add(ways->second.begin(), ways->second.end());
  } else {
    pb::Entry& entry = *routes.Add()->mutable_entry();
    entry.set_kind(kinds_.contains(root) ? kinds_[root] : pb::Entry::callback);
    entry.set_method(binary_.name(root));
  }
  for (const auto& call : path) {
    pb::CodePoint point = Citations(binary_).locate({call.from, call.address});
    point.set_api(binary_.name(call.to));
    for (pb::Route& route : routes) *route.add_path() = point;
  }
}

void add_facts(LoadedBinary& binary, Routes& routes, bool is_library, pb::Bundle& bundle,
               Notes& notes) {
  Citations citations(binary);
  const auto add_method = [&](pb::MethodFacts facts) -> pb::MethodFacts& {
    facts.set_library(is_library);
    return *bundle.add_methods() = std::move(facts);
  };
  for (pb::Flow& flow : find_flows(binary, citations, routes, notes)) {
    flow.set_library(is_library);
    *bundle.add_flows() = std::move(flow);
  }
  std::map<std::string_view, std::size_t> taken;
  std::vector<FunctionId> networking;
  std::size_t left_out = 0;
  for (Function& function : functions_with_uses(binary)) {
    bool has_room = false;
    for (const auto capability : function.capabilities)
      has_room |= taken[capability]++ < kMaxFunctionsEach;
    left_out += has_room ? 0 : 1;
    pb::MethodFacts facts = has_room ? describe_function(function, citations) : pb::MethodFacts();
    if (facts.method().empty()) continue;
    const FunctionId id = function.uses[0].at.function;
    routes.find(id, *add_method(std::move(facts)).mutable_routes());
    if (std::ranges::any_of(function.capabilities,
                            [](auto name) { return name.starts_with("network."); }))
      networking.push_back(id);
  }
  taken.clear();
  for (const TellingText& telling : binary.texts()) {
    if (telling.capability.empty() || !telling.uses.empty()) continue;
    if (taken[telling.capability]++ >= kMaxFunctionsEach) continue;
    pb::MethodFacts facts;
    facts.set_method(binary.data_name(telling.text.address));
    add_string(telling.capability, telling.text, citations.cite(telling.text), facts);
    add_method(std::move(facts));
  }
  // In a Dart snapshot nothing ends a string, so only its own reader knows where one stops.
  const bool is_script = std::ranges::any_of(bundle.frameworks(), [&](const auto& framework) {
    return std::ranges::count(framework.scripts(), binary.file(), &pb::AppFramework::Script::file) >
           0;
  });
  for (pb::Indicator& indicator : find_indicators(binary, citations, networking)) {
    if (is_script && indicator.uses(0).method().starts_with(binary.file() + "!data_")) continue;
    indicator.set_library(is_library);
    *bundle.add_indicators() = std::move(indicator);
  }
  if (left_out > 0) {
    notes.gap("limit", binary.file(),
              fmt::format("{} more functions repeat uses that a Bundle lists already", left_out));
  }
  if (binary.has_more_texts())
    notes.gap("limit", binary.file(), "it has more telling strings than a Bundle lists");
}

}  // namespace tripod::binary
