#include "extract/frameworks/bridge_names.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "base/split.h"

namespace tripod::extract {
namespace {

using program::MethodId;
using program::TypeId;

constexpr std::uint32_t kMaxAnnotations = 16;
constexpr std::uint8_t kStringValue = 0x17;

}  // namespace

std::string_view annotated_name(const program::Class& defined) {
  const dex::DexFile& file = defined.dex->file;
  const std::uint32_t directory = file.class_def(defined.def_index).annotations_offset;
  const std::uint32_t start = directory == 0 ? 0 : ByteReader(file.data(), directory).u32();
  if (start == 0) return {};
  const auto text = [&](std::uint64_t index) {
    return index < file.count(dex::Table::kString) ? file.string(index) : std::string_view();
  };
  ByteReader set(file.data(), start);
  for (std::uint32_t left = std::min(set.u32(), kMaxAnnotations); left > 0; --left) {
    ByteReader annotation(file.data(), set.u32());
    annotation.skip(1);    // Its visibility,
    annotation.uleb128();  // and its type, which may have been renamed.
    // Elements are sorted, and none of Capacitor's comes before the name.
    if (annotation.uleb128() == 0 || text(annotation.uleb128()) != "name") continue;
    const std::uint8_t head = annotation.u8();
    std::uint64_t index = 0;
    for (unsigned i = 0; i <= head >> 5U; ++i) index |= std::uint64_t{annotation.u8()} << (8 * i);
    if (annotation.ok() && (head & 0x1f) == kStringValue) return text(index);
  }
  return {};
}

std::vector<std::pair<TypeId, std::string>> registered_plugins(
    const program::Hierarchy& hierarchy) {
  constexpr std::string_view kMessage = "Error registering plugin ";
  const program::Program& program = hierarchy.program();
  const program::Class* registrant =
      program.find_class(program.find_type("Lio/flutter/plugins/GeneratedPluginRegistrant;"));
  if (registrant == nullptr) return {};
  std::vector<std::pair<TypeId, std::string>> plugins;
  std::vector<std::string_view> messages;
  for (const dex::DefinedMethod& method : registrant->methods) {
    for (const program::Use use : program.uses({method.index})) {
      if (use.op() == dex::Op::kNewInstance && program.find_class({use.target}) != nullptr &&
          !program.descriptor({use.target}).ends_with("/ShimPluginRegistry;"))
        plugins.emplace_back(TypeId{use.target}, "");
      if (use.op() == dex::Op::kConstString && program.text({use.target}).starts_with(kMessage))
        messages.push_back(program.text({use.target}).substr(kMessage.size(), 400));
    }
  }
  // Each message names a package and its class, in the order in which they are made. The class may
  // since have been renamed.
  const bool are_paired = messages.size() == plugins.size();
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const auto [package, name] = split_once(messages[i], ", ");
    if (are_paired) {
      plugins[i].second = package;
    } else if (const TypeId type = hierarchy.find_java(name); program.find_class(type) != nullptr) {
      plugins.emplace_back(type, package);
    }
  }
  std::ranges::stable_partition(plugins, [](const auto& plugin) { return !plugin.second.empty(); });
  return plugins;
}

MethodId channel_dispatcher(const program::Program& program) {
  // The method that calls it logs this if it throws.
  const program::StringId message = program.find_string("Failed to handle method call");
  if (!message || program.sites(message).empty()) return {};
  const program::Site site = program.sites(message)[0];
  MethodId found;
  for (const program::Use use : program.uses(site.method)) {
    if (use.offset > site.offset || use.op() != dex::Op::kInvokeInterface) continue;
    const program::ProtoId proto = program.method({use.target}).proto;
    if (program.parameters(proto).size() == 2 &&
        program.descriptor(program.return_type(proto)) == "V")
      found = {use.target};
  }
  return found;
}

}  // namespace tripod::extract
