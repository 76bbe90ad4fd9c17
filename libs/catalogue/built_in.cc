#include "catalogue/built_in.h"

#include <algorithm>

namespace tripod::embedded {
std::string_view capabilities();
}

namespace tripod::catalogue {

pb::Catalogue built_in(const pb::Catalogue& additions) {
  pb::Catalogue catalogue;
  const std::string_view packed = embedded::capabilities();
  catalogue.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  auto& capabilities = *catalogue.mutable_capabilities();
  for (const pb::Capability& added : additions.capabilities()) {
    const auto same = std::ranges::find(capabilities, added.id(), &pb::Capability::id);
    *(same == capabilities.end() ? capabilities.Add() : &*same) = added;
  }
  return catalogue;
}

}  // namespace tripod::catalogue
