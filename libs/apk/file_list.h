// The files in a package's archives, each under a name of its own.
#pragma once

#include <map>
#include <optional>
#include <unordered_set>

#include "apk/file_type.h"
#include "archive/zip.h"

namespace tripod::apk {

// A name is the entry's, as valid UTF-8. A file in a split has that APK's name and "!/" before it,
// and the second file with one name has "#2" after it.
class FileList {
 public:
  // Checks every entry's headers and reads its first bytes. `parts` are the entries that the
  // package has read as itself: its code and its splits. The archives must outlive the list.
  FileList(const std::vector<archive::Zip*>& archives,
           const std::unordered_set<const archive::Entry*>& parts, Notes& notes);

  std::vector<pb::FileEntry> entries() const;
  std::vector<std::string> embedded(Notes& notes) const;
  Result<Buffer> read(std::string_view name, Notes& notes) const;

 private:
  struct File {
    std::string name;
    archive::Zip* zip;
    const archive::Entry* entry;  // Null for the bytes before an archive.
    FileType type;
    bool is_part = false;
  };

  void add(File file);
  static Result<Buffer> content(const File& file, Notes& notes);

  std::vector<File> files_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::map<std::string, std::size_t, std::less<>> repeats_;
};

// The content of a DEX entry that is past a limit only because it is padded.
Result<Buffer> read_unpadded_dex(archive::Zip& zip, const archive::Entry& entry, Notes& notes);

}  // namespace tripod::apk
