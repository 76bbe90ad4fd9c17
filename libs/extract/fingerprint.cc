#include "extract/fingerprint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "program/authorship.h"

namespace tripod::extract {
namespace {

using program::Program;

constexpr std::size_t kPlaces = 128;
// With fewer features, an app is little more than a project template.
constexpr std::size_t kFewestFeatures = 12;

std::uint64_t hash(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t mix(std::uint64_t first, std::uint64_t second) {
  return XXH3_64bits_withSeed(&second, sizeof second, first);
}

// One-permutation MinHash: each feature competes for one place, so that adding it costs one step.
class Sketch {
 public:
  Sketch() { least_.fill(kEmpty); }

  void add(std::uint64_t feature) {
    std::uint64_t& least = least_[feature % kPlaces];
    least = std::min(least, feature);
  }

  std::string bytes() const {
    if (kPlaces - std::ranges::count(least_, kEmpty) < kFewestFeatures) return "";
    std::string bytes;
    for (std::size_t place = 0; place < kPlaces; ++place) {
      // An empty place borrows from others, in an order that is the same for every app.
      std::size_t source = place;
      for (std::uint64_t attempt = 0; least_[source] == kEmpty; ++attempt) {
        source = mix(place, attempt) % kPlaces;
      }
      const std::uint64_t value = mix(place, least_[source]);
      bytes += {static_cast<char>(value), static_cast<char>(value >> 8)};
    }
    return bytes;
  }

 private:
  static constexpr std::uint64_t kEmpty = UINT64_MAX;
  std::array<std::uint64_t, kPlaces> least_{};
};

// Stands for what `use` names, or is 0 if an obfuscator could rename that.
std::uint64_t token(const program::Hierarchy& hierarchy, program::Use use) {
  const Program& program = hierarchy.program();
  const auto member = [&](const auto& named) {
    // Through a subclass, the owner is the app's, but the name is still the platform's.
    const bool keeps_owner = hierarchy.is_platform(named.owner);
    return hash(program.text(named.name), keeps_owner ? hash(program.descriptor(named.owner)) : 0);
  };
  switch (use.table()) {
    case dex::Table::kString:
      return hash(program.text({use.target}), 1);
    case dex::Table::kMethod: {
      const program::MethodId method{use.target};
      return hierarchy.resolve(method) ? 0 : member(program.method(method));
    }
    case dex::Table::kField: {
      const program::Field& field = program.field({use.target});
      return hierarchy.is_platform(field.owner) ? member(field) : 0;
    }
    default:
      return 0;
  }
}

}  // namespace

// The features are each string, and each run of three strings and platform members in a method.
std::string fingerprint(const program::Hierarchy& hierarchy, const program::Ownership& ownership,
                        const pb::App& app) {
  Sketch sketch;
  for (const program::Class* written : program::authored_classes(hierarchy, ownership, app)) {
    for (const dex::DefinedMethod& method : written->methods) {
      std::array<std::uint64_t, 2> before{};
      for (const program::Use use : method.uses.of(written->dex->contents.uses)) {
        const std::uint64_t next = token(hierarchy, use);
        if (next == 0) continue;
        if (use.table() == dex::Table::kString) sketch.add(next);
        if (before[1] != 0) sketch.add(mix(mix(before[0], before[1]), next));
        before = {before[1], next};
      }
    }
  }
  return sketch.bytes();
}

}  // namespace tripod::extract
