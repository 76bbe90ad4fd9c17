// What a DEX file stores as encoded values: initial values of static fields, call sites,
// annotations.
#pragma once

#include <optional>
#include <vector>

#include "dex/dex_file.h"

namespace tripod::dex {

struct EncodedValue {
  enum class Kind : std::uint8_t {
    kOther,
    kInteger,
    kFloat,
    kDouble,
    kString,
    kType,
    kProto,
    kHandle,
    kNull
  };
  Kind kind = Kind::kOther;
  // An integer, a character or a boolean; the bits of a float or a double; or an index, not yet
  // checked.
  std::int64_t number = 0;
};

// The first `count` initial values of a class's static fields, in the fields' order. Fields past
// the end of the result start as zero.
std::vector<EncodedValue> static_values(const DexFile& file, const ClassDef& def,
                                        std::uint32_t count);

// What an invoke-custom instruction calls.
struct CallSite {
  std::uint32_t name;                           // A string index.
  std::uint32_t proto;                          // Of the instruction's arguments and result.
  std::optional<std::uint32_t> implementation;  // For a lambda: the method that holds its body.
};
std::optional<CallSite> call_site(const DexFile& file, std::uint32_t index);

struct MethodAnnotation {
  std::uint32_t method;
  std::uint32_t type;
};
// The annotations on a class's methods, of which it has `method_count`.
std::vector<MethodAnnotation> method_annotations(const DexFile& file, const ClassDef& def,
                                                 std::uint32_t method_count);

}  // namespace tripod::dex
