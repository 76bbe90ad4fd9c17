#include "binary/loaded_binary.h"

#include <algorithm>

#include "base/lower_case.h"
#include "base/text.h"

namespace tripod::binary {
namespace {

using native::Arch;
using std::string_view_literals::operator""sv;

constexpr std::uint64_t kMaxCodeBytes = std::uint64_t{256} << 20;
// Each is one instruction decoded, about a microsecond.
constexpr std::int64_t kSteps = 500'000;
// Rationed, so that padding a file with one sort of string cannot crowd out another.
constexpr std::size_t kMaxTextsOfOneFragment = 200;
constexpr std::size_t kListedUses = 4;
constexpr std::size_t kMaxNameBytes = 200;
constexpr std::size_t kMaxSystemCalls = 4000;
// A C library's function around one system call.
constexpr std::size_t kMaxWrapperBytes = 256;
constexpr std::size_t kMaxGlancedBytes = 2048;

std::vector<std::string_view> system_call_encodings(Arch arch) {
  if (arch == Arch::kX64) return {"\x0f\x05"};
  if (arch == Arch::kX86) return {"\xcd\x80"};
  if (arch == Arch::kArm64) return {"\x01\0\0\xd4"sv};
  return {"\0\0\0\xef"sv, "\0\xdf"sv};
}

}  // namespace

std::string address_text(Address address) { return fmt::format("{:#x}", address); }

const native::CodeMap& LoadedBinary::code() {
  return code_ ? *code_ : code_.emplace(image_, kMaxCodeBytes);
}

const native::CallGraph& LoadedBinary::graph() { return graph_ ? *graph_ : graph_.emplace(code()); }

native::Tracer& LoadedBinary::tracer() {
  if (tracer_) return *tracer_;
  tracer_.emplace(code(), knowledge_.models(), kSteps);
  name_known_functions();
  if (image_.format == native::Format::kElf && image_.imports.empty()) find_system_calls();
  if (is_static_and_stripped()) find_shell_runners();
  std::map<Address, std::pair<Address, std::string_view>> sources;
  for (const TellingText& telling : texts()) {
    const bool starts_flows =
        std::ranges::any_of(knowledge_.interests(), [&](const auto& interest) {
          return std::ranges::count(interest.from(), telling.capability) > 0;
        });
    if (starts_flows) sources.try_emplace(telling.text.address, telling.end, telling.capability);
  }
  tracer_->set_sources(std::move(sources));
  return *tracer_;
}

void LoadedBinary::name_known_functions() {
  for (const auto* symbols : {&image_.exports, &image_.symbols}) {
    for (const native::Symbol& symbol : *symbols) {
      if (symbol.name.size() > 40 && !symbol.name.starts_with("_ZNSt")) continue;
      const std::string_view api = native::api_name(symbol.name);
      if (knowledge_.capability_of(api).empty() && knowledge_.models().of(api) == nullptr) continue;
      const FunctionId function = code().starting_at(symbol.address);
      if (function != kNoFunction) tracer_->set_api(function, api);
    }
  }
}

// A static program has no imports to go by.
void LoadedBinary::find_system_calls() {
  std::map<FunctionId, std::vector<Address>> sites;
  std::size_t count = 0;
  for (const native::Region& region : image_.code) {
    const std::string_view bytes = as_text(region.content);
    for (const std::string_view encoding : system_call_encodings(image_.arch)) {
      for (auto at = bytes.find(encoding); at != bytes.npos && count < kMaxSystemCalls;
           at = bytes.find(encoding, at + 1), ++count)
        sites[code().holding(region.address + at)].push_back(region.address + at);
    }
  }
  sites.erase(kNoFunction);
  for (const auto& [function, addresses] : sites) {
    if (!tracer_->api_of(function).empty()) continue;
    const std::uint64_t size = code().body(function).size;
    std::vector<ApiUse> found;
    const auto look = [&, id = function](const auto& instructions, bool is_whole,
                                         const auto& wanted) {
      const native::Trace trace = tracer_->glance(id, instructions, is_whole);
      for (const Address address : wanted) {
        const auto note = trace.notes.find(address);
        if (note != trace.notes.end() && !note->second.api.empty())
          found.push_back({{id, address}, note->second.api});
      }
    };
    if (size <= kMaxGlancedBytes) look(tracer_->decode(function), true, addresses);
    for (const Address address : size <= kMaxGlancedBytes ? std::vector<Address>() : addresses)
      look(tracer_->decode_around({function, address}), false, std::array{address});
    const bool is_wrapper =
        !found.empty() && size <= kMaxWrapperBytes && addresses.size() <= 2 &&
        std::ranges::count(found, found[0].api, &ApiUse::api) == std::ssize(addresses) &&
        !graph().calls_to(function).empty();
    if (is_wrapper) {
      tracer_->set_api(function, found[0].api);
    } else {
      system_calls_.insert(system_calls_.end(), found.begin(), found.end());
    }
  }
}

bool LoadedBinary::is_static_and_stripped() const {
  return image_.format == native::Format::kElf && image_.kind == "program" &&
         image_.imports.empty() && image_.symbols.empty();
}

// A C library's system and popen reach execve through a pointer, but both name "/bin/sh" and "-c".
void LoadedBinary::find_shell_runners() {
  const auto names_flag = [&](const native::Reference& reference) {
    return image_.name_at(reference.to) == "-c";
  };
  for (const TellingText& telling : texts()) {
    if (telling.text.value != "/bin/sh") continue;
    for (const Point use : telling.uses) {
      if (std::ranges::any_of(code().references(use.function), names_flag))
        tracer_->set_api(use.function, "shell_command");
    }
  }
}

const std::vector<ApiUse>& LoadedBinary::api_uses() {
  if (api_uses_) return *api_uses_;
  const native::Tracer& names = tracer();
  const auto is_known = [&](std::string_view api) {
    return !knowledge_.capability_of(api).empty() || knowledge_.models().of(api) != nullptr;
  };
  std::vector<std::string_view> apis;
  apis.reserve(image_.imports.size());
  for (const native::Import& import : image_.imports)
    apis.push_back(is_known(names.api_of(import)) ? names.api_of(import) : "");
  std::vector<ApiUse> uses = system_calls_;
  for (const auto& use : graph().import_uses()) {
    if (const auto api = apis[use.import - image_.imports.data()]; !api.empty())
      uses.push_back({use.at, api});
  }
  for (const auto& [function, api] : names.apis()) {
    for (const auto& call : graph().calls_to(function))
      uses.push_back({{call.from, call.address}, api});
  }
  // A function that is looked up by its name counts as used where the name is.
  std::set<FunctionId> seekers;
  for (const ApiUse& use : uses) {
    const native::Model* model = use.api.size() > 4 ? knowledge_.models().of(use.api) : nullptr;
    if (model != nullptr && model->looks_up) seekers.insert(use.at.function);
  }
  for (const FunctionId function : seekers) {
    for (const native::Reference& reference : code().references(function)) {
      const std::string_view name = image_.name_at(reference.to);
      if (!knowledge_.capability_of(name).empty())
        uses.push_back({{function, reference.from}, name});
    }
  }
  if (!std::ranges::is_sorted(uses, {}, &ApiUse::at))
    std::ranges::stable_sort(uses, {}, &ApiUse::at);
  return api_uses_.emplace(std::move(uses));
}

const std::vector<TellingText>& LoadedBinary::texts() {
  if (texts_) return *texts_;
  std::map<std::pair<Address, std::string_view>, TellingText> found;
  std::map<std::size_t, std::size_t> counts;
  const auto wants = [&](std::size_t position) {
    const bool has_room = counts[position]++ < kMaxTextsOfOneFragment;
    has_more_texts_ |= !has_room;
    return has_room;
  };
  knowledge_.finder().search(image_, wants, [&](const native::Text& text, std::size_t position) {
    const Knowledge::Fragment& fragment = knowledge_.fragment(position);
    const std::size_t at = lower_case(text.value).rfind(lower_case(fragment.text));
    const Address end = text.address + (at + 1) * (text.size / text.value.size());
    found.try_emplace({text.address, fragment.capability},
                      TellingText{text, fragment.capability, end});
  });
  texts_.emplace();
  for (auto& [key, telling] : found) texts_->push_back(std::move(telling));
  find_uses(*texts_, kListedUses);
  return *texts_;
}

void LoadedBinary::find_uses(std::span<TellingText> texts, std::size_t most) {
  if (texts.empty()) return;
  const auto start_of = [](const TellingText& telling) { return telling.text.address; };
  const Address lowest = texts.front().text.address;
  const Address highest = texts.back().text.address + texts.back().text.size;
  const auto credit = [&](Address target, Address from) {
    if (target < lowest || target >= highest) return;
    auto after = std::ranges::upper_bound(texts, target, {}, start_of);
    for (const Address start = start_of(after[-1]);
         after != texts.begin() && start_of(after[-1]) == start; --after) {
      if (target < after[-1].end && after[-1].uses.size() < most)
        after[-1].uses.push_back({code().holding(from), from});
    }
  };
  const auto is_data = [](const native::Reference& reference) {
    return reference.kind == native::Reference::Kind::kData;
  };
  for (const native::Reference& reference : code().references()) {
    if (is_data(reference)) credit(reference.to, reference.from);
  }
  const bool all_are_used =
      std::ranges::all_of(texts, [](const TellingText& telling) { return !telling.uses.empty(); });
  if (all_are_used) return;
  // Code may name a variable that points to the string.
  for (const native::Reference& reference : code().references()) {
    if (!is_data(reference) || reference.to % image_.word != 0) continue;
    const native::Region* region = native::find_region(image_.data, reference.to);
    if (region == nullptr || (!region->writable && image_.format != native::Format::kPe)) continue;
    const Address slot = reference.to + (region->name == "__cfstring" ? 2 * image_.word : 0);
    credit(image_.pointer_at(slot).value_or(0), reference.from);
  }
}

native::Context LoadedBinary::context_of(FunctionId function) const {
  const bool is_jni = jni_.contains(function) || code_->symbol(function).starts_with("Java_");
  return {.envs = static_cast<std::uint16_t>(is_jni ? 1 : 0)};
}

std::string LoadedBinary::name(FunctionId function) {
  const std::string_view symbol = code().symbol(function);
  const Address start = code().start(function);
  if (symbol.empty()) return fmt::format("{}sub_{:x}", prefix(), start);
  const std::string shown = shorten(printable(symbol), kMaxNameBytes);
  // No symbol may pass for another function's name.
  const bool is_enough = code().is_exported(function) && shown == symbol &&
                         symbol.find_first_of("@! ") == symbol.npos &&
                         !symbol.starts_with("sub_") && !symbol.starts_with("data_") &&
                         !symbol.starts_with("0x");
  return is_enough ? prefix() + shown : fmt::format("{}{}@{:#x}", prefix(), shown, start);
}

std::string LoadedBinary::data_name(Address address) const {
  return fmt::format("{}data_{:x}", prefix(), address);
}

}  // namespace tripod::binary
