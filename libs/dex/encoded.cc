#include "dex/encoded.h"

#include <algorithm>

namespace tripod::dex {
namespace {

using Kind = EncodedValue::Kind;

constexpr std::uint32_t kMaxAnnotationsOnMethod = 32;
constexpr std::uint32_t kLambdaValues = 5;  // Bootstrap, name, type, erased type, implementation.
constexpr std::uint16_t kFirstMethodHandleType = 4;  // Those below access fields.

// Nothing for an array or an annotation, neither of which can be a constant.
std::optional<EncodedValue> read_value(ByteReader& reader) {
  const std::uint8_t head = reader.u8();
  const std::uint8_t type = head & 0x1f;
  const unsigned size = (head >> 5) + 1;
  if (type == 0x1c || type == 0x1d) return std::nullopt;
  if (type == 0x1e) return EncodedValue{Kind::kNull};
  if (type == 0x1f) return EncodedValue{Kind::kInteger, head >> 5};
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < size; ++i) bits |= std::uint64_t{reader.u8()} << (8 * i);
  if (!reader.ok()) return std::nullopt;
  const unsigned spare = 64 - (8 * size);
  const auto low = static_cast<std::int64_t>(bits);
  const auto high = static_cast<std::int64_t>(bits << spare);
  switch (type) {
    case 0x00:  // byte
    case 0x02:  // short
    case 0x04:  // int
    case 0x06:  // long
      return EncodedValue{Kind::kInteger, high >> spare};
    case 0x03:  // char
      return EncodedValue{Kind::kInteger, low};
    case 0x10:
      return EncodedValue{Kind::kFloat, high >> 32};
    case 0x11:
      return EncodedValue{Kind::kDouble, high};
    case 0x15:
      return EncodedValue{Kind::kProto, low};
    case 0x16:
      return EncodedValue{Kind::kHandle, low};
    case 0x17:
      return EncodedValue{Kind::kString, low};
    case 0x18:
      return EncodedValue{Kind::kType, low};
    default:
      return EncodedValue{};
  }
}

std::vector<EncodedValue> read_array(const DexFile& file, std::uint32_t offset,
                                     std::uint32_t most) {
  std::vector<EncodedValue> values;
  if (offset == 0) return values;
  ByteReader reader(file.data(), offset);
  const std::uint32_t count = std::min(reader.uleb128(), most);
  while (values.size() < count) {
    const std::optional<EncodedValue> value = read_value(reader);
    if (!value) break;
    values.push_back(*value);
  }
  return values;
}

}  // namespace

std::vector<EncodedValue> static_values(const DexFile& file, const ClassDef& def,
                                        std::uint32_t count) {
  return read_array(file, def.static_values_offset, count);
}

std::optional<CallSite> call_site(const DexFile& file, std::uint32_t index) {
  const auto values = read_array(file, file.row(Table::kCallSite, index).u32(), kLambdaValues);
  const auto index_at = [&](std::size_t place, Kind kind,
                            Table table) -> std::optional<std::uint32_t> {
    if (place >= values.size() || values[place].kind != kind) return std::nullopt;
    const auto number = static_cast<std::uint64_t>(values[place].number);
    if (number >= file.count(table)) return std::nullopt;
    return static_cast<std::uint32_t>(number);
  };
  const auto name = index_at(1, Kind::kString, Table::kString);
  const auto proto = index_at(2, Kind::kProto, Table::kProto);
  if (!name || !proto) return std::nullopt;
  CallSite site{*name, *proto};
  if (const auto handle = index_at(4, Kind::kHandle, Table::kHandle)) {
    ByteReader reader = file.row(Table::kHandle, *handle);
    const bool invokes = reader.u16() >= kFirstMethodHandleType;
    reader.skip(2);
    const std::uint16_t method = reader.u16();
    if (invokes && method < file.count(Table::kMethod)) site.implementation = method;
  }
  return site;
}

std::vector<MethodAnnotation> method_annotations(const DexFile& file, const ClassDef& def,
                                                 std::uint32_t method_count) {
  std::vector<MethodAnnotation> found;
  if (def.annotations_offset == 0) return found;
  ByteReader directory(file.data(), def.annotations_offset);
  directory.skip(4);  // The class's own.
  const std::uint32_t fields = directory.u32();
  const std::uint32_t methods = std::min(directory.u32(), method_count);
  directory.skip(4);  // How many have annotated parameters.
  directory.array(fields, 8);
  ByteReader rows(directory.array(methods, 8));
  while (rows.remaining() > 0) {
    const std::uint32_t method = rows.u32();
    ByteReader set(file.data(), rows.u32());
    ByteReader offsets(set.array(std::min(set.u32(), kMaxAnnotationsOnMethod), 4));
    while (offsets.remaining() > 0) {
      ByteReader annotation(file.data(), offsets.u32());
      annotation.skip(1);  // Its visibility.
      const std::uint32_t type = annotation.uleb128();
      if (annotation.ok() && method < file.count(Table::kMethod) &&
          type < file.count(Table::kType)) {
        found.push_back({method, type});
      }
    }
  }
  return found;
}

}  // namespace tripod::dex
