#include "catalogue/built_in.h"

#include <algorithm>

namespace tripod::embedded {
std::string_view capabilities();
std::string_view native_capabilities();
}  // namespace tripod::embedded

namespace tripod::catalogue {
namespace {

pb::Catalogue parse(std::string_view packed) {
  pb::Catalogue catalogue;
  catalogue.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  return catalogue;
}

}  // namespace

pb::Catalogue built_in(const pb::Catalogue& additions) {
  pb::Catalogue catalogue = parse(embedded::capabilities());
  const auto entry_for = [&](const pb::Capability& added) -> pb::Capability& {
    auto& capabilities = *catalogue.mutable_capabilities();
    const auto same = std::ranges::find(capabilities, added.id(), &pb::Capability::id);
    return same == capabilities.end() ? *capabilities.Add() : *same;
  };
  const pb::Catalogue native = parse(embedded::native_capabilities());
  for (const pb::Capability& added : native.capabilities()) entry_for(added).MergeFrom(added);
  for (const pb::Capability& added : additions.capabilities()) entry_for(added) = added;
  return catalogue;
}

}  // namespace tripod::catalogue
