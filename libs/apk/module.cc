#include "apk/module.h"

#include "apk/proto_formats.h"

namespace tripod::apk {
namespace {

using archive::Entry;
using archive::ReadPath;

constexpr std::uint64_t kMaxXmlBytes = std::uint64_t{32} << 20;
constexpr std::uint64_t kMaxTableBytes = std::uint64_t{256} << 20;
constexpr std::size_t kChunkSizeOffset = 4;
// Parsing Protobuf unpacks a file again, into messages several times its size.
constexpr std::uint64_t kProtobufGrowth = 8;

}  // namespace

FileType type_of(const archive::Zip& zip, const Entry& entry) {
  archive::Head room;
  const Bytes head = zip.head(entry, room);
  return head.empty() && entry.size != 0 ? FileType{"unreadable"} : file_type(head);
}

Result<Buffer> read_unpadded(archive::Zip& zip, const Entry& entry, std::size_t size_offset,
                             std::uint64_t limit, Notes& notes) {
  archive::Head room;
  const std::uint32_t size = ByteReader(zip.head(entry, room), size_offset).u32();
  if (size <= size_offset || size > limit || size >= entry.size) return fail("it is not padded");
  notes.tampering("zip/padded-entry", zip.path_of(entry),
                  fmt::format("{} bytes of content are padded to {} MiB", size, entry.size >> 20));
  return zip.read_start(entry, size);
}

const Entry* Module::find(std::string_view path) const {
  return zip_->find(folder_ + std::string(path));
}

const Entry* Module::manifest_entry() const {
  return find(in_bundle() ? kBundleManifestName : kManifestName);
}

std::vector<const Entry*> Module::dex_chain() const {
  std::vector<const Entry*> chain;
  for (std::size_t number = 1;; ++number) {
    const Entry* entry = find(fmt::format("{}classes{}.dex", in_bundle() ? "dex/" : "",
                                          number == 1 ? "" : std::to_string(number)));
    if (entry == nullptr || entry->view == pb::shadowed) return chain;
    chain.push_back(entry);
  }
}

Result<XmlDocument> Module::manifest(Notes& notes) const {
  const Entry* entry = manifest_entry();
  if (entry == nullptr) return fail("it is missing");
  return xml(*entry, notes);
}

Result<XmlDocument> Module::xml(const Entry& entry, Notes& notes) const {
  const Buffer file = TRIPOD_TRY(read_resource(entry, kMaxXmlBytes, notes));
  if (in_bundle()) return parse_proto_xml(file);
  const FileNotes file_notes(notes, zip_->path_of(entry));
  auto document = parse_binary_xml(file, file_notes);
  if (document || entry.method == archive::kStored || entry.method == archive::kDeflated) {
    return document;
  }
  // Android has failed by now, but the data may be deflated under a false method.
  return parse_binary_xml(TRIPOD_TRY(zip_->read(entry, ReadPath::kExtract, notes)), file_notes);
}

std::unique_ptr<ResourceTable> Module::table(Notes& notes) const {
  const Entry* entry = find(in_bundle() ? "resources.pb" : "resources.arsc");
  if (entry == nullptr || entry->size == 0) return nullptr;
  const FileNotes file_notes(notes, zip_->path_of(*entry));
  auto table = read_resource(*entry, kMaxTableBytes, notes).and_then([&](const Buffer& file) {
    return in_bundle() ? parse_proto_table(file) : parse_binary_table(file, file_notes);
  });
  if (table) return *std::move(table);
  file_notes.gap("broken-resources", table.error().message);
  return nullptr;
}

Result<Buffer> Module::read_resource(const Entry& entry, std::uint64_t limit, Notes& notes) const {
  Result<> allowed = fail("it is larger than the limit of {} MiB", limit >> 20);
  if (archive::plausible_size(entry) <= limit) allowed = zip_->reserve(entry);
  if (allowed && in_bundle())
    allowed = zip_->budget()->spend(kProtobufGrowth * archive::plausible_size(entry));
  if (allowed) return zip_->read(entry, ReadPath::kAsset, notes);
  if (!in_bundle()) {
    if (auto start = read_unpadded(*zip_, entry, kChunkSizeOffset, kMaxXmlBytes, notes))
      return start;
  }
  return tl::unexpected(allowed.error());
}

}  // namespace tripod::apk
