// The literals and names in IL2CPP's global-metadata.dat. Unity publishes no description of it, but
// ships the header GlobalMetadataFileInternals.h.
#include <fmt/format.h>

#include "base/byte_reader.h"
#include "base/split.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::uint32_t kNoLengthsVersion = 35;  // A literal ends where the next starts.
constexpr std::uint32_t kCountsVersion = 38;     // Each table has a count after its size.

}  // namespace

Result<> read_il2cpp(Script& script) {
  ByteReader header(script.bytes(), 4);
  const std::uint32_t version = header.u32();
  script.set_format(fmt::format("IL2CPP metadata {}", version));
  std::array<Bytes, 3> tables;
  for (Bytes& table : tables) {
    ByteReader file(script.bytes(), header.u32());
    table = file.take(header.u32());
    header.skip(version >= kCountsVersion ? 4 : 0);
    if (!header.ok() || !file.ok()) return fail("its header is damaged or encrypted");
  }
  const auto add = [&](std::string_view table, std::string_view text, Role role) {
    script.add_row(table, script.intern(text), text.data() - as_text(script.bytes()).data(), role);
  };
  const auto [literals, data, names] = tables;
  const bool has_lengths = version < kNoLengthsVersion;
  for (std::size_t at = 0; at + 8 <= literals.size(); at += has_lengths ? 8 : 4) {
    ByteReader row(literals, at);
    const std::uint32_t first = row.u32();
    const std::uint32_t second = row.u32();
    ByteReader literal(data, has_lengths ? second : first);
    const Bytes text = literal.take(has_lengths ? first : second - first);
    if (!literal.ok()) return fail("its table of literals is damaged or encrypted");
    add("literals", as_text(text), Role::kValue);
  }
  for (std::string_view rest = as_text(names); !rest.empty();) {
    const auto [name, after] = split_once(rest, "\0"sv);
    rest = after;
    if (name.ends_with(".dll") && !is_runtime_assembly(name))
      script.add_package(name.substr(0, name.size() - 4));
    add("names", name, Role::kName);
  }
  return {};
}

}  // namespace tripod::scripts
