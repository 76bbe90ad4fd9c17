#include "binary/knowledge.h"

#include <algorithm>

#include "base/lower_case.h"
#include "catalogue/built_in.h"

namespace tripod::embedded {
std::string_view native_models();
}  // namespace tripod::embedded

namespace tripod::binary {
namespace {

using native::Arch;

// Windows has most functions twice, as NameA and NameW.
template <class Map>
typename Map::mapped_type look_up(const Map& map, std::string_view api) {
  auto found = map.find(api);
  if (found == map.end() && (api.ends_with('A') || api.ends_with('W')))
    found = map.find(api.substr(0, api.size() - 1));
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

std::string_view name_of(const auto& functions, std::uint64_t number) {
  const auto found = std::ranges::find(functions, number, &pb::NumberedFunction::number);
  return found == functions.end() ? std::string_view() : found->name();
}

bool has_number(const pb::SystemCall& call, Arch arch, std::uint64_t number) {
  if (arch == Arch::kX86) return call.has_x86() && call.x86() == number;
  if (arch == Arch::kX64) return call.has_x64() && call.x64() == number;
  if (arch == Arch::kArm) return call.has_arm() && call.arm() == number;
  return call.has_arm64() && call.arm64() == number;
}

std::optional<std::uint32_t> given(bool is_given, std::uint32_t value) {
  return is_given ? std::optional(value) : std::nullopt;
}

}  // namespace

Knowledge::Knowledge(const pb::Catalogue& additions) : catalogue_(catalogue::built_in(additions)) {
  const std::string_view packed = embedded::native_models();
  written_.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  for (const char* scheme : {"http://", "https://", "sftp://", "mqtt://", "rtmp://"})
    fragments_.push_back({scheme, ""});
  for (const pb::Capability& capability : catalogue_.capabilities()) {
    for (const std::string& name : capability.functions()) capabilities_[name] = capability.id();
    for (const std::string& text : capability.fragments())
      fragments_.push_back({text, capability.id()});
  }
  std::vector<std::string> texts;
  texts.reserve(fragments_.size());
  for (const Fragment& fragment : fragments_) texts.emplace_back(fragment.text);
  finder_.emplace(std::move(texts));
  add_models();
}

void Knowledge::add_models() {
  for (const pb::NativeModel& written : written_.models()) {
    all_models_.push_back({.reads = {written.reads().begin(), written.reads().end()},
                           .format = given(written.has_format(), written.format()),
                           .writes = given(written.has_writes(), written.writes()),
                           .returns = written.returns(),
                           .source = written.source(),
                           .sink = written.sink(),
                           .opens_socket = written.opens_socket(),
                           .looks_up = given(written.has_looks_up(), written.looks_up()),
                           .starts = given(written.has_starts(), written.starts()),
                           .arity = written.arity(),
                           .record_bytes = written.record_bytes()});
    for (const std::string_view name : written.functions()) {
      if (name.ends_with('*')) {
        by_prefix_.emplace_back(name.substr(0, name.size() - 1), &all_models_.back());
      } else {
        by_name_[name] = &all_models_.back();
      }
    }
  }
  for (int i = 0; i < written_.models_size(); ++i)
    all_models_[i].on_socket = model_of(written_.models(i).on_socket());

  models_.of = [this](std::string_view api) { return model_of(api); };
  models_.jni_function = [this](std::uint64_t at) { return name_of(written_.jni(), at); };
  models_.system_call = [this](Arch arch, std::uint64_t number) -> std::string_view {
    for (const pb::SystemCall& call : written_.system_calls()) {
      if (has_number(call, arch, number)) return call.name();
    }
    return {};
  };
  models_.ordinal_name = [this](const native::Import& import) {
    const std::string library = lower_case(import.library);
    const bool is_winsock = library == "ws2_32.dll" || library == "wsock32.dll";
    return is_winsock ? name_of(written_.winsock(), import.ordinal) : std::string_view();
  };
}

const native::Model* Knowledge::model_of(std::string_view api) const {
  for (const auto& [prefix, model] : by_prefix_) {
    if (api.starts_with(prefix)) return model;
  }
  return look_up(by_name_, api);
}

std::string_view Knowledge::capability_of(std::string_view api) const {
  return look_up(capabilities_, api);
}

}  // namespace tripod::binary
