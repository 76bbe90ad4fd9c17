// What a file is, from its first bytes.
#pragma once

#include <string_view>

#include "base/bytes.h"

namespace tripod::apk {

struct FileType {
  std::string_view name;         // For FileEntry.type.
  std::string_view description;  // For a sentence: "a Windows program".

  bool is_dex() const { return name == "dex"; }
  bool is_native() const { return name == "elf" || name == "pe" || name == "macho"; }
  bool is_zip() const { return name == "zip"; }
};

// "data" if nothing else fits. 64 bytes are enough.
FileType file_type(Bytes head);

}  // namespace tripod::apk
