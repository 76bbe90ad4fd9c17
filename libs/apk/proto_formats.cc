#include "apk/proto_formats.h"

#include <google/protobuf/arena.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <deque>
#include <map>

#include "base/text.h"
#include "proto/aapt.pb.h"

namespace tripod::apk {
namespace {

namespace aapt = pb::aapt;
using google::protobuf::Arena;

// Two bytes of input can ask for a message of a hundred, so the size of a file is no bound.
constexpr std::uint64_t kMaxParsedBytes = std::uint64_t{192} << 20;
constexpr std::size_t kMaxItems = 500'000;

// Ends the input once the messages made from it fill the arena.
class MeteredInput final : public google::protobuf::io::CopyingInputStream {
 public:
  MeteredInput(Bytes bytes, const Arena& arena) : rest_(bytes), arena_(arena) {}

  int Read(void* buffer, int size) override {
    if (arena_.SpaceAllocated() > kMaxParsedBytes) return -1;
    const Bytes part = rest_.first(std::min<std::size_t>(size, rest_.size()));
    std::ranges::copy(part, static_cast<std::uint8_t*>(buffer));
    rest_ = rest_.subspan(part.size());
    return static_cast<int>(part.size());
  }
  bool finished() const { return rest_.empty(); }

 private:
  Bytes rest_;
  const Arena& arena_;
};

template <class Message>
Result<const Message*> parse(Bytes bytes, Arena& arena) {
  auto* message = Arena::CreateMessage<Message>(&arena);
  MeteredInput input(bytes, arena);
  google::protobuf::io::CopyingInputStreamAdaptor stream(&input);
  if (!message->ParseFromZeroCopyStream(&stream) || !input.finished()) {
    return fail("it is damaged, or larger or deeper than the limit");
  }
  return message;
}

class TextStore {
 public:
  std::string_view keep(std::string_view raw) {
    return raw.empty() ? std::string_view() : kept_.emplace_back(to_utf8(raw));
  }

 private:
  std::deque<std::string> kept_;
};

Value value_of(const aapt::Primitive& primitive) {
  if (primitive.has_boolean()) return {Value::kBoolean, primitive.boolean() ? 1U : 0U};
  if (primitive.has_hexadecimal()) return {Value::kHexadecimal, primitive.hexadecimal()};
  if (primitive.has_real()) return {Value::kFloat, std::bit_cast<std::uint32_t>(primitive.real())};
  if (!primitive.has_decimal()) return {};
  return {Value::kDecimal, static_cast<std::uint32_t>(primitive.decimal())};
}

Value value_of(const aapt::Item& item, TextStore& store) {
  if (item.has_reference()) return {Value::kReference, item.reference().id()};
  if (item.has_primitive()) return value_of(item.primitive());
  if (item.kind_case() == aapt::Item::KIND_NOT_SET) return {};
  const aapt::Text& text = item.has_text()       ? item.text()
                           : item.has_raw_text() ? item.raw_text()
                           : item.has_file()     ? item.file()
                                                 : item.styled_text();
  return {Value::kString, 0, store.keep(text.value())};
}

// Protobuf refuses deep nesting, which bounds the recursion.
Result<> flatten(const aapt::XmlElement& source, std::vector<XmlElement>& elements,
                 TextStore& store, std::size_t& items) {
  items += 1 + source.attributes_size();
  if (items > kMaxItems) return fail("it has more elements and attributes than the limit");
  const std::size_t index = elements.size();
  XmlElement& element = elements.emplace_back(XmlElement{.name = store.keep(source.name())});
  for (const aapt::XmlAttribute& attribute : source.attributes()) {
    element.attributes.push_back(
        {.uri = store.keep(attribute.uri()),
         .name = store.keep(attribute.name()),
         .id = attribute.resource_id(),
         .value = attribute.has_compiled()
                      ? value_of(attribute.compiled(), store)
                      : Value{Value::kString, 0, store.keep(attribute.value())}});
  }
  for (const aapt::XmlNode& child : source.children()) {
    if (child.has_text()) elements[index].text = store.keep(child.text());
    if (child.has_element()) TRIPOD_TRY(flatten(child.element(), elements, store, items));
  }
  elements[index].descendant_count = elements.size() - index - 1;
  return {};
}

ConfigRank rank_of(const aapt::Configuration& configuration) {
  const std::string_view locale = configuration.locale();
  const std::string_view language = locale.substr(0, locale.find('-'));
  return {language, language != locale || !configuration.unknown_fields().empty(),
          configuration.sdk_version()};
}

class ProtoTable final : public ResourceTable {
 public:
  explicit ProtoTable(const aapt::ResourceTable& table) {
    for (const aapt::Package& package : table.packages()) {
      for (const aapt::Type& type : package.types()) {
        const bool layouts = may_hold_layouts(type.name());
        for (const aapt::Entry& entry : type.entries()) {
          add(package.id().id() << 24 | type.id().id() << 16 | entry.id().id(), entry, layouts);
        }
      }
    }
  }

  std::optional<Value> find(std::uint32_t id) override {
    const auto found = values_.find(id);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  std::vector<std::string_view> layout_paths() override { return layout_paths_; }

 private:
  void add(std::uint32_t id, const aapt::Entry& entry, bool layouts) {
    const aapt::ConfigValue* best = nullptr;
    for (const aapt::ConfigValue& candidate : entry.values()) {
      if (!candidate.value().has_item()) continue;
      if (layouts && candidate.value().item().has_file()) {
        layout_paths_.push_back(store_.keep(candidate.value().item().file().value()));
      }
      if (best == nullptr || rank_of(candidate.configuration()) < rank_of(best->configuration())) {
        best = &candidate;
      }
    }
    if (best != nullptr) values_.emplace(id, value_of(best->value().item(), store_));
  }

  TextStore store_;
  std::map<std::uint32_t, Value> values_;
  std::vector<std::string_view> layout_paths_;
};

}  // namespace

Result<XmlDocument> parse_proto_xml(const Buffer& file) {
  Arena arena;
  const auto* node = TRIPOD_TRY(parse<aapt::XmlNode>(file.bytes(), arena));
  if (!node->has_element()) return fail("it has no element");
  auto store = std::make_shared<TextStore>();
  std::vector<XmlElement> elements;
  std::size_t items = 0;
  TRIPOD_TRY(flatten(node->element(), elements, *store, items));
  return XmlDocument{std::move(elements), std::move(store)};
}

Result<std::unique_ptr<ResourceTable>> parse_proto_table(const Buffer& file) {
  Arena arena;
  const auto* table = TRIPOD_TRY(parse<aapt::ResourceTable>(file.bytes(), arena));
  return std::make_unique<ProtoTable>(*table);
}

}  // namespace tripod::apk
