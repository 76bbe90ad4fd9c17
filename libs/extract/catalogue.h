// The catalogue of sensitive APIs, bound to one app's code.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// One instruction that shows a capability.
struct CatalogueUse {
  enum class Kind : std::uint8_t { kCall, kReflectiveCall, kField, kUri, kString };
  program::MethodId method;
  std::uint32_t offset;
  const pb::Capability* capability;
  Kind kind;
  std::string text;  // The API, the field, the URI or the string.
};

// Ordered by method, offset and capability. Decoded strings and resolved reflection count.
std::vector<CatalogueUse> find_catalogue_uses(LoadedApp& app);

}  // namespace tripod::extract
