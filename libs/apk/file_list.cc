#include "apk/file_list.h"

#include <algorithm>

#include "apk/module.h"
#include "base/text.h"

namespace tripod::apk {
namespace {

using archive::Entry;
using archive::Zip;

constexpr std::size_t kDexSizeOffset = 32;
constexpr std::uint64_t kMaxUnpaddedDexBytes = std::uint64_t{64} << 20;
// Names can be 64 KiB long, to swamp whatever lists them.
constexpr std::size_t kMaxNameBytes = 1024;

Bytes prefix_of(const Zip& zip) { return zip.file().bytes().first(zip.directory().prefix_size); }

void note_dex_name(std::string_view name, FileType type, Notes& notes) {
  const bool named_dex = name.ends_with(".dex");
  if (type.is_dex()) {
    notes.quirk(named_dex ? "file/dex-outside-chain" : "file/disguised-dex", name,
                "only the app's own code can load this DEX file", pb::shadowed);
  } else if (named_dex) {
    notes.quirk("file/not-dex", name, "the file is not DEX, despite its name", pb::shadowed);
  }
}

// Whether the archive `content` may hold code, at any depth.
Result<bool> may_hold_code(Buffer content, const Zip& parent) {
  Notes unwanted;
  const Zip zip = TRIPOD_TRY(Zip::open(std::move(content), "", parent.budget(), unwanted));

  bool locked = false;
  for (const Entry& entry : zip.entries()) {
    const FileType type = type_of(zip, entry);
    if (type.is_dex() || type.is_zip()) return true;
    if (entry.marked_encrypted()) {
      locked = true;
    } else if (entry.name == kManifestName || entry.name == kFirstDexName) {
      return true;
    }
  }
  if (locked) return fail("it is encrypted");
  return false;
}

}  // namespace

Result<Buffer> read_unpadded_dex(Zip& zip, const Entry& entry, Notes& notes) {
  archive::Head room;
  const Bytes head = zip.head(entry, room);
  // From version 041 the header gives the size of only the first DEX in a container.
  if (!file_type(head).is_dex() || as_text(head).substr(4, 3) >= "041")
    return fail("it is not padded");
  return read_unpadded(zip, entry, kDexSizeOffset, kMaxUnpaddedDexBytes, notes);
}

FileList::FileList(const std::vector<Zip*>& archives, const std::unordered_set<const Entry*>& parts,
                   Notes& notes) {
  for (Zip* zip : archives) {
    if (const Bytes prefix = prefix_of(*zip); !prefix.empty()) {
      add({zip->label() + "(before the archive)", zip, nullptr,
           file_type(prefix.first(std::min(prefix.size(), sizeof(archive::Head))))});
    }
    for (const Entry& entry : zip->entries()) {
      zip->audit(entry, notes);
      if (entry.is_folder()) continue;
      add({zip->path_of(entry), zip, &entry, type_of(*zip, entry), parts.contains(&entry)});
      const File& file = files_.back();
      if (file.is_part) continue;
      note_dex_name(file.name, file.type, notes);
      if (file.type.name == "unreadable") {
        notes.gap("broken-entry", file.name, "its header or its first bytes are damaged");
      }
    }
  }
}

void FileList::add(File file) {
  const std::string wanted = shorten(to_utf8(file.name), kMaxNameBytes);
  file.name = wanted;
  while (!by_name_.try_emplace(file.name, files_.size()).second) {
    file.name = fmt::format("{}#{}", wanted, ++repeats_[wanted] + 1);
  }
  files_.push_back(std::move(file));
}

std::vector<pb::FileEntry> FileList::entries() const {
  std::vector<pb::FileEntry> entries(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const File& file = files_[i];
    entries[i].set_name(file.name);
    entries[i].set_type(std::string(file.type.name));
    entries[i].set_size(file.entry != nullptr ? file.entry->size : prefix_of(*file.zip).size());
    entries[i].set_view(file.entry != nullptr ? file.entry->view : pb::recovered);
  }
  return entries;
}

std::vector<std::string> FileList::embedded(Notes& notes) const {
  std::vector<std::string> names;
  for (const File& file : files_) {
    if (file.is_part) continue;
    if (file.type.is_dex()) names.push_back(file.name);
    if (!file.type.is_zip()) continue;
    if (const auto allowed = file.entry != nullptr ? file.zip->reserve(*file.entry) : Result<>();
        !allowed) {
      notes.major_gap("limit", file.name, allowed.error().message);
      continue;
    }
    const auto holds_code = content(file, notes).and_then([&](const Buffer& inner) {
      return may_hold_code(inner, *file.zip);
    });
    if (!holds_code) {
      notes.gap("unread-archive", file.name, holds_code.error().message);
    } else if (*holds_code) {
      names.push_back(file.name);
    }
  }
  return names;
}

Result<Buffer> FileList::read(std::string_view name, Notes& notes) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end())
    return fail("the package has no file named {}; the view 'files' lists them", printable(name));
  return content(files_[found->second], notes);
}

Result<Buffer> FileList::content(const File& file, Notes& notes) {
  // A DEX before the archive has the archive as its tail, and its header may count that in.
  if (file.entry == nullptr && file.type.is_dex()) {
    const Bytes all = file.zip->file().bytes();
    return file.zip->file().share(all.first(std::clamp<std::size_t>(
        ByteReader(all, kDexSizeOffset).u32(), prefix_of(*file.zip).size(), all.size())));
  }
  if (file.entry == nullptr) return file.zip->file().share(prefix_of(*file.zip));
  if (!file.zip->reserve(*file.entry)) {
    if (auto start = read_unpadded_dex(*file.zip, *file.entry, notes)) return start;
  }
  const bool is_code = file.is_part && file.entry->name.ends_with(".dex");
  return file.zip->read(*file.entry,
                        is_code ? archive::ReadPath::kExtract : archive::ReadPath::kAsset, notes);
}

}  // namespace tripod::apk
