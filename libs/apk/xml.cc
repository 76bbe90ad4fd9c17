#include "apk/xml.h"

#include <algorithm>

#include "apk/string_pool.h"

namespace tripod::apk {
namespace {

constexpr std::size_t kNodeHeaderSize = 16;
constexpr std::size_t kAttributeSize = 20;
// Every element may share one enormous name.
constexpr std::size_t kComparedBytes = 256;
// Elements and attributes together. The framework's own manifest has about 10,000.
constexpr std::size_t kMaxItems = 500'000;

struct Storage {
  Buffer file;
  std::optional<StringPool> pool;
};

bool is_node(const Chunk& chunk) {
  return chunk.type >= Chunk::kFirstNode && chunk.type <= Chunk::kLastNode;
}

class Parser {
 public:
  Parser(const Buffer& file, const FileNotes& notes)
      : notes_(notes),
        storage_(std::make_shared<Storage>(Storage{file})),
        items_left_(std::min(kMaxItems, file.size() / 4)) {}

  Result<XmlDocument> parse() {
    TRIPOD_TRY(read_root());
    TRIPOD_TRY(read_tables());
    const Result<> nodes = read_nodes();
    if (elements_.empty()) return fail("{}", nodes ? "it has no element" : nodes.error().message);
    if (!nodes) notes_.major_gap("broken-xml", nodes.error().message);
    while (!open_.empty()) close_element();
    return XmlDocument{std::move(elements_), std::move(storage_)};
  }

 private:
  Result<> read_root() {
    const Bytes file = storage_->file.bytes();
    const Chunk root = TRIPOD_TRY(Chunk::root(file));
    if (root.type != Chunk::kXml) {
      notes_.tampering("xml/root-type", fmt::format("the root chunk has type {:#x}", root.type));
    }
    if (!Chunk::at(file)) {
      notes_.tampering("xml/root-size", "the root chunk is larger than the file", pb::recovered);
    } else if (root.header_size != Chunk::kMinHeaderSize) {
      notes_.tampering("xml/root-size", "the root chunk's header is padded");
    } else if (root.bytes.size() < file.size()) {
      notes_.quirk("xml/root-size", "bytes follow the root chunk");
    }
    rest_ = root.body();
    return {};
  }

  // Of those before the first node, the last pool and the last resource map count.
  Result<> read_tables() {
    std::optional<Chunk> pool;
    bool repeated = false;
    while (!is_node(TRIPOD_TRY(Chunk::at(rest_)))) {
      const Chunk chunk = *take_chunk(rest_);
      if (chunk.type == Chunk::kStringPool) {
        repeated |= pool.has_value();
        pool = chunk;
      } else if (chunk.type == Chunk::kResourceMap) {
        repeated |= !ids_.empty();
        ids_ = chunk.body();
      } else {
        skip_unknown(chunk);
      }
    }
    if (repeated) notes_.tampering("xml/repeated-table", "several string pools or resource maps");
    if (!pool) return fail("it has no string pool");
    storage_->pool = TRIPOD_TRY(StringPool::parse(*pool, notes_));
    return {};
  }

  Result<> read_nodes() {
    while (!rest_.empty()) {
      const Chunk chunk = TRIPOD_TRY(take_chunk(rest_));
      if (chunk.type < Chunk::kFirstNode || chunk.type > Chunk::kText) {
        skip_unknown(chunk);
        continue;
      }
      if (chunk.header_size != kNodeHeaderSize || chunk.bytes.size() % 4 != 0) {
        const bool loads = chunk.header_size > kNodeHeaderSize &&
                           (chunk.header_size | chunk.bytes.size()) % 4 == 0;
        notes_.tampering("xml/node-size", "a node has an odd size",
                         loads ? pb::device : pb::recovered);
      }
      if (chunk.type == Chunk::kStartElement) TRIPOD_TRY(open_element(chunk.body()));
      if (open_.empty()) continue;
      if (chunk.type == Chunk::kText) {
        elements_[open_.back()].text = string(ByteReader(chunk.body()).u32());
      } else if (chunk.type == Chunk::kEndElement) {
        const std::string_view name = string(ByteReader(chunk.body(), 4).u32());
        if (name.substr(0, kComparedBytes) !=
            elements_[open_.back()].name.substr(0, kComparedBytes)) {
          notes_.tampering("xml/end-tag", "an end tag does not match its start tag");
        }
        close_element();
        if (open_.empty()) break;
      }
    }
    note_what_follows();
    return {};
  }

  void note_what_follows() {
    while (!rest_.empty()) {
      const auto chunk = take_chunk(rest_);
      if (chunk && is_node(*chunk) && chunk->type != Chunk::kStartElement) continue;
      notes_.tampering("xml/after-root", "something follows the root element", pb::shadowed);
      return;
    }
  }

  void skip_unknown(const Chunk& chunk) {
    notes_.tampering("xml/unknown-chunk", fmt::format("a chunk of type {:#x}", chunk.type));
  }

  Result<> open_element(Bytes body) {
    ByteReader reader(body, 4);
    XmlElement element{.name = string(reader.u32())};
    const std::size_t start = reader.u16();
    const std::size_t stride = reader.u16();
    const std::size_t count = reader.u16();
    TRIPOD_TRY(reader.check("an element"));

    TRIPOD_TRY(count_item());
    if (count != 0 && (start != kAttributeSize || stride != kAttributeSize)) {
      notes_.tampering("xml/attribute-layout",
                       fmt::format("attributes start at {} and take {} bytes each", start, stride),
                       stride < kAttributeSize ? pb::recovered : pb::device);
    }
    element.attributes.reserve(std::min(count, body.size() / kAttributeSize));
    std::uint32_t highest_id = 0;
    for (std::size_t i = 0; i < count; ++i) {
      ByteReader record(body, start + i * stride);
      if (record.remaining() < kAttributeSize) {
        notes_.tampering("xml/attribute-layout", "attributes overrun their element", pb::recovered);
        break;
      }
      TRIPOD_TRY(count_item());
      XmlAttribute& attribute = element.attributes.emplace_back(read_attribute(record));
      if (attribute.id >> 24 != 1) continue;
      attribute.hidden = attribute.id <= highest_id;
      highest_id = std::max(highest_id, attribute.id);
    }
    open_.push_back(elements_.size());
    elements_.push_back(std::move(element));
    return {};
  }

  XmlAttribute read_attribute(ByteReader& record) {
    XmlAttribute attribute{.uri = string(record.u32())};
    const std::uint32_t name = record.u32();
    attribute.name = string(name);
    attribute.id = ByteReader(ids_, std::uint64_t{4} * name).u32();
    attribute.raw = storage_->pool->at(record.u32());
    record.skip(3);
    Value& value = attribute.value;
    value.type = record.u8();
    value.data = record.u32();
    if (value.type == Value::kString) value.text = string(value.data);
    return attribute;
  }

  Result<> count_item() {
    if (items_left_ == 0) return fail("it has more elements and attributes than the limit");
    --items_left_;
    return {};
  }

  void close_element() {
    elements_[open_.back()].descendant_count = elements_.size() - open_.back() - 1;
    open_.pop_back();
  }

  std::string_view string(std::uint32_t index) { return storage_->pool->at(index).value_or(""); }

  const FileNotes& notes_;
  std::shared_ptr<Storage> storage_;
  std::size_t items_left_;

  Bytes rest_;
  Bytes ids_;
  std::vector<XmlElement> elements_;
  std::vector<std::size_t> open_;
};

}  // namespace

const XmlAttribute* XmlElement::find(std::uint32_t id) const {
  const auto found = std::ranges::find(attributes, id, &XmlAttribute::id);
  return found == attributes.end() || found->hidden ? nullptr : &*found;
}

const XmlAttribute* XmlElement::find(std::string_view uri, std::string_view attribute_name) const {
  const auto found = std::ranges::find_if(attributes, [&](const XmlAttribute& attribute) {
    return attribute.name == attribute_name && attribute.uri == uri;
  });
  return found == attributes.end() ? nullptr : &*found;
}

std::vector<const XmlElement*> XmlElement::children() const {
  std::vector<const XmlElement*> found;
  const auto inside = descendants();
  for (std::size_t i = 0; i < inside.size(); i += inside[i].descendant_count + 1) {
    found.push_back(&inside[i]);
  }
  return found;
}

Result<XmlDocument> parse_binary_xml(const Buffer& file, const FileNotes& notes) {
  return Parser(file, notes).parse();
}

bool may_be_binary_xml(Bytes head, std::uint64_t file_size) {
  ByteReader reader(head);
  const std::uint16_t type = reader.u16();
  const std::uint16_t header_size = reader.u16();
  const std::uint32_t size = reader.u32();
  if (type == Chunk::kXml && header_size == Chunk::kMinHeaderSize) return true;
  return header_size >= Chunk::kMinHeaderSize && header_size < size && size <= file_size;
}

}  // namespace tripod::apk
