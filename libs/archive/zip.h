// A ZIP archive, read as Android reads an APK.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "archive/budget.h"
#include "archive/directory.h"
#include "base/buffer.h"

namespace tripod::archive {

// Android has two ways to read an entry, which differ on unknown compression methods.
enum class ReadPath {
  kAsset,    // The manifest, resources and assets: whatever is not deflated is stored.
  kExtract,  // Code: Android refuses it, so we find out which it is.
};

// The declared size, unless no stream of this length could inflate to it.
std::uint64_t plausible_size(const Entry& entry);

// Room for the first bytes of an entry.
using Head = std::array<std::uint8_t, 64>;

// Nothing is decrypted, as Android never tests that flag. A damaged entry fails alone. Entries are
// valid for as long as the Zip is. Not for sharing between threads.
class Zip {
 public:
  // Reads only the directory. `label` goes before each file name in notes.
  static Result<Zip> open(Buffer file, std::string label, std::shared_ptr<OutputBudget> budget,
                          Notes& notes);

  const Buffer& file() const { return file_; }
  const Directory& directory() const { return directory_; }
  const std::vector<Entry>& entries() const { return directory_.entries; }
  const std::shared_ptr<OutputBudget>& budget() const { return budget_; }
  const std::string& label() const { return label_; }
  std::string path_of(const Entry& entry) const { return label_ + std::string(entry.name); }

  // The first entry with exactly this name, or null.
  const Entry* find(std::string_view name) const;

  // Spends the budget that reading `entry` takes, once however often it is read. An error means
  // that the entry is past a limit, not that it is damaged.
  Result<> reserve(const Entry& entry);
  // A stored entry is not copied.
  Result<Buffer> read(const Entry& entry, ReadPath path, Notes& notes);
  // read() for each of `wanted`, on several cores.
  std::vector<Result<Buffer>> read_all(const std::vector<const Entry*>& wanted, ReadPath path,
                                       Notes& notes);
  // The first `size` bytes, for an entry that is padded past a limit.
  Result<Buffer> read_start(const Entry& entry, std::uint64_t size);
  // The first bytes, in `room` or in the file. Empty if the entry is damaged.
  Bytes head(const Entry& entry, Head& room) const;

  // Whether `entry` is stored at a multiple of four bytes.
  bool is_mappable(const Entry& entry) const;

  // Notes what is odd in the headers of `entry`. Reading an entry does so too.
  void audit(const Entry& entry, Notes& notes);

 private:
  struct Name {
    std::size_t hash;
    std::uint32_t entry;
  };
  struct Progress {
    bool reserved = false;
    bool audited = false;
  };

  Zip() = default;
  void index_names(Notes& notes);
  Progress& progress(const Entry& entry) { return progress_[&entry - entries().data()]; }
  Result<Bytes> data_of(const Entry& entry) const;
  Result<Buffer> decode(const Entry& entry, ReadPath path, Notes& notes) const;

  Buffer file_;
  std::string label_;
  std::shared_ptr<OutputBudget> budget_;
  Directory directory_;
  // Sorted by hash and then by name: as quick as a hash table, and chosen names cannot slow it.
  std::vector<Name> names_;
  std::vector<Progress> progress_;
};

}  // namespace tripod::archive
