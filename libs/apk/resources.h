// An app's resources, by id.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "apk/chunk.h"
#include "apk/file_notes.h"
#include "base/buffer.h"

namespace tripod::apk {

// One table: an APK's resources.arsc, or a bundle module's resources.pb.
class ResourceTable {
 public:
  virtual ~ResourceTable() = default;

  // The value on a current device that asks for no language or screen; failing that in English;
  // failing that, any. Absent for styles, arrays and other maps.
  virtual std::optional<Value> find(std::uint32_t id) = 0;
  // The paths of files that may be layouts, menus or screens, in every configuration.
  virtual std::vector<std::string_view> layout_paths() = 0;
};

Result<std::unique_ptr<ResourceTable>> parse_binary_table(Buffer file, FileNotes notes);

// Orders the configurations of one resource for ResourceTable::find: the least is preferred.
struct ConfigRank {
  ConfigRank(std::string_view language, bool other_qualifiers, std::uint32_t sdk_version)
      : kind((language.empty()   ? 0
              : language == "en" ? 2
                                 : 4) +
             (other_qualifiers ? 1 : 0)),
        age(~sdk_version) {}
  friend auto operator<=>(ConfigRank, ConfigRank) = default;

  int kind;
  std::uint32_t age;
};

// Obfuscators rename types, so any type may hold layouts but those known not to.
bool may_hold_layouts(std::string_view type_name);

// The tables of an app and of its splits, as one.
class Resources {
 public:
  void add(std::unique_ptr<ResourceTable> table) { tables_.push_back(std::move(table)); }

  // `value` with references followed. One that leads nowhere, as into the framework, is kept.
  Value resolve(Value value) const;

 private:
  std::vector<std::unique_ptr<ResourceTable>> tables_;
};

}  // namespace tripod::apk
