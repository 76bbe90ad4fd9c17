#include "archive/zip.h"

#include <libdeflate.h>

#include <algorithm>
#include <numeric>

#include "archive/inflate.h"
#include "base/byte_reader.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"

namespace tripod::archive {
namespace {

constexpr std::uint16_t kHasDescriptor = 1 << 3;
constexpr std::size_t kLongNameBytes = 4096;
// An entry this large that deflates this well is a bomb.
constexpr std::uint64_t kBombBytes = std::uint64_t{64} << 20;
constexpr std::uint64_t kBombRatio = 100;
// Enough for the code tables of one deflate block and a head.
constexpr std::size_t kHeadInputBytes = 512;

struct LocalHeader {
  std::uint16_t flags = 0;
  std::uint16_t method = 0;
  std::uint32_t crc = 0;
  std::uint32_t compressed_size = 0;
  std::uint32_t size = 0;
  Bytes rest;  // From the entry's data to the end of the file.
};

Result<LocalHeader> read_local_header(Bytes file, const Entry& entry) {
  ByteReader reader(file, entry.offset);
  if (as_text(reader.take(4)) != kLocalSignature) return fail("its local header is missing");
  LocalHeader local;
  reader.skip(2);
  local.flags = reader.u16();
  local.method = reader.u16();
  reader.skip(4);
  local.crc = reader.u32();
  local.compressed_size = reader.u32();
  local.size = reader.u32();
  const std::uint16_t name_size = reader.u16();
  const std::uint16_t extras_size = reader.u16();
  if (as_text(reader.take(name_size)) != entry.name)
    return fail("its local header has another name");
  reader.skip(extras_size);
  local.rest = reader.take(reader.remaining());
  TRIPOD_TRY(reader.check("its local header"));
  return local;
}

bool same_sizes(const LocalHeader& local, const Entry& entry) {
  const auto same = [](std::uint32_t narrow, std::uint64_t wide) {
    return narrow == kSeeZip64 || narrow == wide;
  };
  return local.crc == entry.crc && same(local.size, entry.size) &&
         same(local.compressed_size, entry.compressed_size);
}

Bytes first(Bytes bytes, std::uint64_t size) { return bytes.first(std::min(bytes.size(), size)); }

std::uint32_t crc_of(Bytes bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

bool is_valid_name(std::string_view name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return c != 0 && c < 0x80; })) return true;
  return name.find('\0') == std::string_view::npos && to_utf8(name) == name;
}

bool climbs_out(std::string_view name) {
  return name.starts_with("../") || name.find("/../") != std::string_view::npos;
}

}  // namespace

std::uint64_t plausible_size(const Entry& entry) {
  if (entry.method != kDeflated) return entry.size;
  return std::min(entry.size, std::min(entry.compressed_size, kMaxAppBytes) * kMaxDeflateRatio);
}

Result<Zip> Zip::open(Buffer file, std::string label, std::shared_ptr<OutputBudget> budget,
                      Notes& notes) {
  Zip zip;
  zip.directory_ = TRIPOD_TRY(read_directory(file.bytes(), label, notes));
  zip.file_ = std::move(file);
  zip.label_ = std::move(label);
  zip.budget_ = std::move(budget);
  zip.progress_.resize(zip.entries().size());
  zip.index_names(notes);
  return zip;
}

void Zip::index_names(Notes& notes) {
  std::vector<Entry>& all = directory_.entries;
  names_.reserve(all.size());
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    names_.push_back({std::hash<std::string_view>()(all[i].name), i});
  }
  std::ranges::sort(names_, [&](const Name& a, const Name& b) {
    if (a.hash != b.hash) return a.hash < b.hash;
    return std::tie(all[a.entry].name, a.entry) < std::tie(all[b.entry].name, b.entry);
  });
  const Entry* first_duplicate = nullptr;
  for (std::size_t i = 1; i < names_.size(); ++i) {
    Entry& entry = all[names_[i].entry];
    if (names_[i].hash != names_[i - 1].hash || entry.name != all[names_[i - 1].entry].name ||
        entry.view == pb::shadowed) {
      continue;
    }
    entry.view = pb::recovered;
    if (first_duplicate == nullptr || &entry < first_duplicate) first_duplicate = &entry;
  }
  if (first_duplicate != nullptr) {
    notes.tampering("zip/duplicate-name", path_of(*first_duplicate),
                    "several entries have this name, so Android rejects the archive",
                    pb::recovered);
  }
}

const Entry* Zip::find(std::string_view name) const {
  const std::pair wanted(std::hash<std::string_view>()(name), name);
  const auto key = [&](const Name& known) {
    return std::pair(known.hash, entries()[known.entry].name);
  };
  const auto found = std::ranges::lower_bound(names_, wanted, {}, key);
  return found != names_.end() && key(*found) == wanted ? &entries()[found->entry] : nullptr;
}

Result<> Zip::reserve(const Entry& entry) {
  if (progress(entry).reserved) return {};
  const std::uint64_t size = plausible_size(entry);
  if (size > kMaxAppBytes) return fail("it is larger than the limit of {} GiB", kMaxAppBytes >> 30);
  if (size > kBombBytes && size / kBombRatio > entry.extent()) {
    return fail("it is a decompression bomb: {} bytes inflate to {} MiB, past the limit of {} to 1",
                entry.extent(), size >> 20, kBombRatio);
  }
  TRIPOD_TRY(budget_->spend(std::max(size, std::min(entry.extent(), file_.size()))));
  progress(entry).reserved = true;
  return {};
}

Result<Buffer> Zip::read(const Entry& entry, ReadPath path, Notes& notes) {
  audit(entry, notes);
  TRIPOD_TRY(reserve(entry));
  return decode(entry, path, notes);
}

std::vector<Result<Buffer>> Zip::read_all(const std::vector<const Entry*>& wanted, ReadPath path,
                                          Notes& notes) {
  std::vector<Result<Buffer>> results(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    audit(*wanted[i], notes);
    if (auto reserved = reserve(*wanted[i]); !reserved)
      results[i] = tl::unexpected(reserved.error());
  }
  // Largest first, so that the cores finish together.
  std::vector<std::size_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t i) { return wanted[i]->extent(); });
  std::vector<Notes> found(wanted.size());
  parallel_for(order.size(), [&](std::size_t turn) {
    const std::size_t i = order[turn];
    if (results[i]) results[i] = decode(*wanted[i], path, found[i]);
  });
  for (const Notes& each : found) notes.merge(each);
  return results;
}

Result<Buffer> Zip::read_start(const Entry& entry, std::uint64_t size) {
  const Bytes data = first(TRIPOD_TRY(data_of(entry)), entry.extent());
  size = std::min(size, plausible_size(entry));
  TRIPOD_TRY(budget_->spend(std::max(size, data.size())));
  if (entry.method != kDeflated) return file_.share(first(data, size));
  Buffer buffer = TRIPOD_TRY(Buffer::allocate(size));
  return buffer.share(inflate_start(data, buffer.writable()));
}

Bytes Zip::head(const Entry& entry, Head& room) const {
  const Bytes data = first(data_of(entry).value_or(Bytes()), entry.extent());
  const std::size_t size = std::min(room.size(), entry.size);
  if (entry.method != kDeflated) return first(data, size);
  // Overlapping entries could all share one endless run of empty blocks.
  return inflate_start(entry.overlaps ? first(data, kHeadInputBytes) : data,
                       std::span(room).first(size));
}

bool Zip::is_mappable(const Entry& entry) const {
  const auto data = data_of(entry);
  return entry.method != kDeflated && data && (file_.size() - data->size()) % 4 == 0;
}

void Zip::audit(const Entry& entry, Notes& notes) {
  if (std::exchange(progress(entry).audited, true)) return;
  const auto tampering = [&](std::string_view id, std::string_view detail,
                             pb::View view = pb::device) {
    notes.tampering(id, path_of(entry), detail, view);
  };
  if (!is_valid_name(entry.name)) {
    // Old archivers wrote names in the local code page.
    const bool has_nul = entry.name.find('\0') != std::string_view::npos;
    (notes.*(has_nul ? &Notes::tampering : &Notes::quirk))(
        "zip/invalid-name", path_of(entry), "the name is not valid UTF-8 text", pb::recovered);
  }
  if (entry.name.size() > kLongNameBytes)
    notes.quirk("zip/long-name", path_of(entry), "no file system takes a name this long");
  if (climbs_out(entry.name)) tampering("zip/path-traversal", "the name leads out of its folder");
  const std::string_view top = entry.name.substr(0, entry.name.find('/'));
  if (top.size() < entry.name.size() && top.find('.') != std::string_view::npos &&
      find(top) != nullptr) {
    tampering("zip/file-as-folder", "the name uses another entry as a folder");
  }
  if (entry.overlaps) tampering("zip/overlap", "the entry overlaps the next one");
  if (entry.method != kStored && entry.method != kDeflated) {
    tampering("zip/unknown-method", fmt::format("compression method {}", entry.method));
  }
  if (entry.method != kDeflated && entry.compressed_size != entry.size) {
    tampering("zip/false-compressed-size", "an entry that is not deflated has two sizes");
  }

  const auto local = read_local_header(file_.bytes(), entry);
  if (entry.marked_encrypted() || (local && (local->flags & 1) != 0)) {
    tampering("zip/encrypted-flag", "the entry is marked as encrypted, which Android ignores");
  }
  if (!local) {
    tampering("zip/bad-local-header", local.error().message, pb::shadowed);
    return;
  }
  const std::uint64_t start = file_.size() - local->rest.size();
  if (start > directory_.offset || entry.compressed_size > directory_.offset - start) {
    tampering("zip/out-of-bounds", "the entry runs into the directory", pb::recovered);
  }
  if (local->method != entry.method) {
    tampering("zip/method-mismatch",
              fmt::format("the local header says method {}, not {}", local->method, entry.method));
  }
  if ((local->flags & kHasDescriptor) == 0 && !same_sizes(*local, entry)) {
    tampering("zip/size-mismatch", "the local and central sizes or checksums differ",
              pb::recovered);
  }
  if (((local->flags ^ entry.flags) & kHasDescriptor) != 0) {
    notes.quirk("zip/descriptor-flag", path_of(entry), "only one header announces a descriptor");
  }
}

Result<Bytes> Zip::data_of(const Entry& entry) const {
  return TRIPOD_TRY(read_local_header(file_.bytes(), entry)).rest;
}

Result<Buffer> Zip::decode(const Entry& entry, ReadPath path, Notes& notes) const {
  const Bytes data = TRIPOD_TRY(data_of(entry));
  const auto as_deflated = [&] {
    return inflate(first(data, entry.compressed_size), plausible_size(entry));
  };
  Inflated result{file_.share(first(data, entry.size))};
  if (entry.method == kDeflated) {
    result = TRIPOD_TRY(as_deflated());
  } else if (entry.method != kStored && path == ReadPath::kExtract) {
    notes.tampering("zip/unextractable", path_of(entry),
                    "Android cannot extract an entry with this method", pb::recovered);
    if (crc_of(result.content.bytes()) != entry.crc) {
      if (auto inflated = as_deflated(); inflated && inflated->exact) result = *std::move(inflated);
    }
  }
  if (!result.exact || result.content.size() != entry.size) {
    notes.tampering("zip/false-size", path_of(entry),
                    fmt::format("the data is not the declared {} bytes long", entry.size),
                    pb::recovered);
  } else if (crc_of(result.content.bytes()) != entry.crc) {
    notes.quirk("zip/bad-crc", path_of(entry), "the checksum does not match the content");
  }
  return std::move(result.content);
}

}  // namespace tripod::archive
