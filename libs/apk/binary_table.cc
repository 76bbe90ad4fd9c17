// resources.arsc. Parsing only indexes the chunks; an entry is checked when it is looked up.
#include <algorithm>
#include <bitset>
#include <map>
#include <set>

#include "apk/resources.h"
#include "apk/string_pool.h"

namespace tripod::apk {
namespace {

constexpr std::uint8_t kSparse = 0x01;
constexpr std::uint8_t kOffsets16 = 0x02;
constexpr std::uint16_t kMapEntry = 0x01;
constexpr std::uint16_t kCompactEntry = 0x08;
constexpr std::uint32_t kNoEntry = 0xffffffff;
constexpr std::size_t kPackageNameSize = 256;
constexpr std::uint32_t kMaxEntriesOfType = 0x10000;
constexpr std::size_t kMaxPackages = 256;
// The framework's own table has over a thousand. Each one slows every look-up that fails.
constexpr std::size_t kMaxConfigurations = 4096;

ConfigRank rank_of(Bytes config) {
  constexpr std::size_t kLanguage = 8;
  constexpr std::size_t kSdkVersion = 24;
  bool others = false;
  for (std::size_t at = 4; at < config.size(); ++at) {
    const std::size_t field = at & ~std::size_t{1};
    others |= config[at] != 0 && field != kLanguage && field != kSdkVersion;
  }
  const std::string_view language = as_text(ByteReader(config, kLanguage).take(2));
  return {language.starts_with('\0') ? "" : language, others,
          ByteReader(config, kSdkVersion).u16()};
}

// The entries of one type in one configuration.
struct Configuration {
  ConfigRank rank;
  std::uint8_t flags;
  Bytes slots;
  Bytes entries;

  std::size_t slot_width() const { return (flags & (kSparse | kOffsets16)) == kOffsets16 ? 2 : 4; }
  std::size_t slot_count() const { return slots.size() / slot_width(); }

  std::uint32_t offset_in(std::size_t slot) const {
    if (slot >= slot_count()) return kNoEntry;
    ByteReader reader(slots, slot * slot_width());
    if ((flags & kSparse) != 0) return (reader.u32() >> 16) * 4;
    if ((flags & kOffsets16) == 0) return reader.u32();
    const std::uint32_t offset = reader.u16();
    return offset == 0xffff ? kNoEntry : offset * 4;
  }

  std::uint32_t offset_of(std::uint16_t index) const {
    if ((flags & kSparse) == 0) return offset_in(index);
    const auto index_in = [&](std::size_t slot) { return ByteReader(slots, 4 * slot).u16(); };
    std::size_t low = 0;
    for (std::size_t high = slot_count(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (index_in(middle) < index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return index_in(low) == index ? offset_in(low) : kNoEntry;
  }
};

struct Type {
  bool may_hold_layouts = false;
  std::vector<Configuration> configurations;
};

class BinaryTable final : public ResourceTable {
 public:
  BinaryTable(Buffer file, FileNotes notes) : file_(std::move(file)), notes_(std::move(notes)) {}

  Result<> index() {
    const Chunk root = TRIPOD_TRY(Chunk::root(file_.bytes()));
    if (root.type != Chunk::kTable) return fail("it is not a resource table");
    if (const Result<> read = read_children(root); !read) {
      notes_.gap("broken-resources", read.error().message);
    }
    if (!strings_ && !types_.empty()) return fail("it has no string pool");
    for (auto& [id, type] : types_) {
      std::ranges::stable_sort(type.configurations, {}, &Configuration::rank);
    }
    return {};
  }

  std::optional<Value> find(std::uint32_t id) override {
    auto type = types_.find(id >> 16);
    // A shared library's package has id 0 until it is loaded.
    if (type == types_.end() && id >> 24 != 1) type = types_.find(id >> 16 & 0xff);
    if (type == types_.end()) return std::nullopt;
    const auto [place, is_new] = found_.try_emplace(id);
    if (!is_new) return place->second;
    for (const Configuration& configuration : type->second.configurations) {
      place->second = value_at(configuration, configuration.offset_of(id & 0xffff));
      if (place->second) break;
    }
    return place->second;
  }

  std::vector<std::string_view> layout_paths() override {
    std::vector<std::string_view> paths;
    std::set<const char*> seen;
    for (const auto& [id, type] : types_) {
      if (!type.may_hold_layouts) continue;
      for (const Configuration& configuration : type.configurations) {
        for (std::size_t slot = 0; slot < configuration.slot_count(); ++slot) {
          const auto value = value_at(configuration, configuration.offset_in(slot));
          if (value && !value->text.empty() && seen.insert(value->text.data()).second) {
            paths.push_back(value->text);
          }
        }
      }
    }
    return paths;
  }

 private:
  Result<> read_children(const Chunk& root) {
    const std::uint32_t declared = root.header().u32();
    std::size_t packages = 0;
    for (Bytes rest = root.body(); !rest.empty();) {
      const Chunk chunk = TRIPOD_TRY(take_chunk(rest));
      if (chunk.type == Chunk::kPackage) {
        if (packages == kMaxPackages) return fail("it has more than {} packages", kMaxPackages);
        if (packages++ == declared) rejected("more packages than the table declares");
        if (const Result<> read = read_package(chunk); !read) {
          notes_.gap("broken-resources", read.error().message);
        }
      } else if (chunk.type != Chunk::kStringPool) {
        skip_unknown(chunk);
      } else if (!strings_) {
        strings_ = TRIPOD_TRY(StringPool::parse(chunk, notes_));
      } else {
        notes_.tampering("arsc/extra-pool", "a second string pool", pb::shadowed);
      }
    }
    return {};
  }

  Result<> read_package(const Chunk& package) {
    ByteReader header = package.header();
    const std::uint32_t package_id = header.u32() & 0xff;
    header.skip(kPackageNameSize);
    const std::uint32_t type_names_at = header.u32();
    header.skip(4);
    const std::uint32_t key_names_at = header.u32();
    TRIPOD_TRY(header.check("a package's header"));
    header.skip(4);
    const std::uint32_t type_id_offset = header.u32();  // Zero if the header is too short for it.

    std::optional<StringPool> type_names;
    std::bitset<256> has_spec;
    for (Bytes rest = package.body(); !rest.empty();) {
      const std::size_t at = package.bytes.size() - rest.size();
      const Chunk chunk = TRIPOD_TRY(take_chunk(rest));
      const std::uint8_t type_id = chunk.header().u8();
      if (chunk.type == Chunk::kStringPool) {
        if (at == type_names_at) {
          if (auto pool = StringPool::parse(chunk, notes_)) type_names = *std::move(pool);
        } else if (at != key_names_at) {
          notes_.tampering("arsc/extra-pool", "a package has a third string pool", pb::shadowed);
        }
      } else if (chunk.type == Chunk::kTypeSpec) {
        if (has_spec[type_id]) notes_.quirk("arsc/repeated-spec", "a type has two specs");
        has_spec[type_id] = true;
      } else if (chunk.type == Chunk::kType) {
        if (type_id == 0 || !has_spec[type_id]) rejected("a type has no spec before it");
        const auto [place, is_new] =
            types_.try_emplace(package_id << 8 | ((type_id + type_id_offset) & 0xff));
        if (is_new) {
          const auto name = type_names ? type_names->at(type_id - 1U) : std::nullopt;
          place->second.may_hold_layouts = may_hold_layouts(name.value_or(""));
        }
        add_configuration(chunk, place->second);
      } else if (chunk.type < Chunk::kPackage || chunk.type > Chunk::kLastOfPackage) {
        skip_unknown(chunk);
      }
    }
    return {};
  }

  void add_configuration(const Chunk& chunk, Type& type) {
    ByteReader header = chunk.header();
    header.skip(1);
    const std::uint8_t flags = header.u8();
    header.skip(2);
    const std::uint32_t count = header.u32();
    const std::uint32_t entries_start = header.u32();
    const Bytes config = header.take(header.remaining());
    if (!header.ok() || entries_start > chunk.bytes.size()) {
      rejected("a type's header is damaged");
      return;
    }
    if (type.configurations.size() == kMaxConfigurations) {
      notes_.gap("limit", "a resource type has too many configurations");
      return;
    }
    if (count > kMaxEntriesOfType) rejected("a type has more entries than ids can tell apart");
    const std::size_t config_size = std::min<std::size_t>(ByteReader(config).u32(), config.size());
    Configuration added{rank_of(config.first(config_size)), flags, chunk.body(),
                        chunk.bytes.subspan(entries_start)};
    const std::size_t slots_size = std::min(count, kMaxEntriesOfType) * added.slot_width();
    added.slots = added.slots.first(std::min(slots_size, added.slots.size()));
    type.configurations.push_back(added);
  }

  std::optional<Value> value_at(const Configuration& configuration, std::uint32_t offset) {
    if (offset == kNoEntry) return std::nullopt;
    ByteReader reader(configuration.entries, offset);
    const std::uint16_t size = reader.u16();
    const std::uint16_t flags = reader.u16();
    Value value{.type = static_cast<std::uint8_t>(flags >> 8)};
    const bool compact = (flags & kCompactEntry) != 0;
    if (!compact) {
      if ((flags & kMapEntry) != 0) return std::nullopt;
      reader.seek(std::uint64_t{offset} + size + 3);
      value.type = reader.u8();
    }
    value.data = reader.u32();
    if (!reader.ok() || (!compact && size < 8)) {
      notes_.quirk("arsc/bad-entry", "an entry is damaged", pb::shadowed);
      return std::nullopt;
    }
    if (value.type != Value::kString) return value;
    const auto text = strings_->at(value.data);
    if (!text) return std::nullopt;
    value.text = *text;
    return value;
  }

  void rejected(std::string_view detail) {
    notes_.tampering("arsc/bad-structure", detail, pb::recovered);
  }

  // Each release of Android may add a chunk, so this is no sign of tampering.
  void skip_unknown(const Chunk& chunk) {
    notes_.quirk("arsc/unknown-chunk", fmt::format("a chunk of type {:#x}", chunk.type));
  }

  Buffer file_;
  FileNotes notes_;

  std::optional<StringPool> strings_;
  std::map<std::uint32_t, Type> types_;  // By the upper half of an id.
  std::map<std::uint32_t, std::optional<Value>> found_;
};

}  // namespace

Result<std::unique_ptr<ResourceTable>> parse_binary_table(Buffer file, FileNotes notes) {
  auto table = std::make_unique<BinaryTable>(std::move(file), std::move(notes));
  TRIPOD_TRY(table->index());
  return table;
}

}  // namespace tripod::apk
