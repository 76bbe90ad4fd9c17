// Access paths: where, inside an object, the data lies.
#pragma once

#include <map>
#include <string>

#include "program/program.h"

namespace tripod::flow {

struct PathStep {
  enum class Kind : std::uint8_t {
    kField,       // `id` is a FieldId of the app's.
    kKey,         // An element of an array, a map or the like. `id` is from Paths::key.
    kProperty,    // A field of the platform's, or what its setter took. `id` likewise.
    kContent,     // What is in the file that a path names. Its name alone tells nothing.
    kResult,      // What a function object returns when it is called.
    kEverything,  // Every field, however deep, as after deserialising. Always comes last.
    kTest,        // Not the data, only an answer about it. Always stands alone.
  };
  static constexpr std::uint32_t kAnyKey = 0;

  Kind kind = Kind::kKey;
  std::uint32_t id = kAnyKey;

  // Whether reading at `other` finds what was put here.
  bool meets(PathStep other) const {
    const auto is_any = [](PathStep step) { return step.kind == Kind::kKey && step.id == kAnyKey; };
    const auto is_slot = [](PathStep step) {
      return step.kind == Kind::kKey || step.kind == Kind::kProperty || step.kind == Kind::kContent;
    };
    return *this == other || (is_slot(*this) && is_slot(other) && (is_any(*this) || is_any(other)));
  }
  friend auto operator<=>(PathStep, PathStep) = default;
};

// An interned list of steps. kWhole, the empty one, means the value itself, with all its elements.
using Path = std::uint32_t;
inline constexpr Path kWhole = 0;

class Paths {
 public:
  static constexpr std::uint32_t kMaxDepth = 5;

  PathStep first(Path path) const { return paths_[path].first; }
  Path rest(Path path) const { return paths_[path].rest; }
  bool starts_with(Path path, PathStep::Kind kind) const {
    return path != kWhole && first(path).kind == kind;
  }
  bool is_test(Path path) const { return starts_with(path, PathStep::Kind::kTest); }
  // A library may call a function object and return what it gave, as coroutine builders do.
  Path past_result(Path path) const {
    return starts_with(path, PathStep::Kind::kResult) ? rest(path) : path;
  }
  // Whether platform code that is handed the object would come upon the data.
  bool is_shown(Path path) const { return paths_[path].shown; }

  // Nothing if the path would be too long, or would pass through one field twice.
  std::optional<Path> prepend(PathStep step, Path path) {
    // Containers nested deeper than this count as one.
    if (step.kind == PathStep::Kind::kKey && paths_[path].keys >= 2)
      return prepend(step, rest(path));
    if (paths_[path].depth == kMaxDepth) return std::nullopt;
    for (Path at = path; at != kWhole; at = rest(at)) {
      if (step.kind != PathStep::Kind::kKey && first(at) == step) return std::nullopt;
    }
    const auto [found, is_new] = ids_.try_emplace({step, path}, paths_.size());
    if (is_new) {
      const Entry below = paths_[path];
      const bool hides = step.kind == PathStep::Kind::kField ||
                         step.kind == PathStep::Kind::kContent ||
                         step.kind == PathStep::Kind::kResult || step.kind == PathStep::Kind::kTest;
      paths_.push_back({step, path, below.depth + 1,
                        step.kind == PathStep::Kind::kKey ? below.keys + 1 : 0,
                        below.shown && !hides});
    }
    return found->second;
  }
  Path only(PathStep step) { return *prepend(step, kWhole); }

  // What is left of `path` after reading at `step`, if that finds the data.
  std::optional<Path> below(Path path, PathStep step) const {
    if (path == kWhole || starts_with(path, PathStep::Kind::kEverything)) return path;
    return first(path).meets(step) ? std::optional(rest(path)) : std::nullopt;
  }

  std::uint32_t key(std::string_view text) {
    return keys_.try_emplace(std::string(text), keys_.size() + 1).first->second;
  }

 private:
  struct Entry {
    PathStep first;
    Path rest = kWhole;
    std::uint32_t depth = 0;
    std::uint32_t keys = 0;  // How many of its first steps are keys.
    bool shown = true;
  };

  std::vector<Entry> paths_ = {Entry()};
  std::map<std::pair<PathStep, Path>, Path> ids_;
  std::map<std::string, std::uint32_t> keys_;
};

}  // namespace tripod::flow
