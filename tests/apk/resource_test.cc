// How Android reads the resource table (R).
#include <algorithm>

#include "apk/chunk.h"
#include "apk/editing.h"

namespace tripod::test {
namespace {

using apk::Chunk;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr U32 kNone = 0xffffffff;

class Table : public testing::Test {
 protected:
  // Offsets in a type's header.
  static constexpr std::size_t kFlags = 1, kCount = 4, kEntriesStart = 8, kConfig = 12;

  std::string bytes() {
    outer_.back().set_children(inner_);
    root_.set_children(outer_);
    zip_.put("resources.arsc", root_.bytes(), false);
    return zip_.bytes();
  }

  std::vector<std::string> same() {
    EXPECT_THAT(open_app(bytes())->layouts().click_handlers, ElementsAre("send", "turn"));
    return same_app(bytes());
  }

  // Lets `alter` rewrite the offsets and entries of every type; it returns the encoded offsets.
  void rewrite_types(
      const std::function<std::string(RawChunk&, std::vector<U32>&, std::string&)>& alter) {
    for (RawChunk& type : inner_) {
      if (type.type != Chunk::kType) continue;
      std::vector<U32> offsets(peek<U32>(type.header, kCount));
      for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = peek<U32>(type.body, 4 * i);
      std::string entries = type.body.substr(4 * offsets.size());
      std::string slots = alter(type, offsets, entries);
      slots.append(-slots.size() % 4, '\0');
      poke<U32>(type.header, kEntriesStart, 8 + type.header.size() + slots.size());
      type.body = slots + entries;
    }
  }

  static std::string plain(const std::vector<U32>& offsets) {
    std::string slots;
    for (const U32 offset : offsets) slots += pack(offset);
    return slots;
  }

  ZipFile zip_ = ZipFile::parse(clean_app());
  RawChunk root_ = RawChunk::parse(zip_["resources.arsc"].content);
  std::vector<RawChunk> outer_ = root_.children();
  std::vector<RawChunk> inner_ = outer_.back().children();
};

TEST_F(Table, LayoutsGiveHandlersClassesAndPasswordFields) {
  const apk::LayoutFacts facts = open_app(clean_app())->layouts();
  EXPECT_THAT(facts.click_handlers, ElementsAre("send", "turn"));
  EXPECT_THAT(facts.classes, ElementsAre("app.test.Chart", "app.test.Main$Inner", "app.test.Pane"));
  EXPECT_THAT(facts.password_ids, ElementsAre(0x7f060000, 0x7f060001, 0x7f060002));
}

TEST_F(Table, LayoutsAreFoundUnderAnyPath) {
  std::vector<std::string> paths = outer_[0].strings();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].starts_with("res/layout")) {
      const std::string name = fmt::format("r/{}", i);
      zip_[std::exchange(paths[i], name)].in_both_headers([&](ZipHeader& h) { h.name = name; });
    }
    paths[i] = utf8(paths[i]);
  }
  outer_[0] = RawChunk::pool(paths, true);
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Table, StringsResolveThroughReferencesButNotRoundCycles) {
  const auto package = open_app(clean_app());
  EXPECT_EQ(package->string_resource(0x7f040000), "Formats");
  EXPECT_EQ(package->string_resource(0x7f04ffff), std::nullopt);
  rewrite_types([](RawChunk&, auto& offsets, std::string& entries) {
    for (const U32 offset : offsets) {
      if (offset != kNone) entries.replace(offset + 11, 5, pack(U8{1}, U32{0x7f040000}));
    }
    return plain(offsets);
  });
  EXPECT_EQ(open_app(bytes())->app().label(), "@0x7f040000");
}

TEST_F(Table, R1_SparseTypes) {
  rewrite_types([](RawChunk& type, auto& offsets, auto&) {
    std::string slots;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      if (offsets[i] != kNone) slots += pack<U16, U16>(i, offsets[i] / 4);
    }
    type.header[kFlags] = 1 | 2;
    poke<U32>(type.header, kCount, slots.size() / 4);
    return slots;
  });
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Table, R2_SixteenBitOffsets) {
  rewrite_types([](RawChunk& type, auto& offsets, auto&) {
    std::string slots;
    for (const U32 offset : offsets) slots += pack<U16>(offset / 4);
    type.header[kFlags] = 2;
    return slots;
  });
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Table, R3_CompactEntries) {
  rewrite_types([](RawChunk&, auto& offsets, std::string& entries) {
    std::string compact;
    for (U32& offset : offsets) {
      if (offset == kNone) continue;
      compact += pack(peek<U16>(entries, offset + 4), U8{8}, peek<U8>(entries, offset + 11),
                      peek<U32>(entries, offset + 12));
      offset = compact.size() - 8;
    }
    entries = compact;
    return plain(offsets);
  });
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Table, R4_EntriesAreFoundByOffsetAndFailAlone) {
  rewrite_types([](RawChunk& type, auto& offsets, std::string& entries) {
    std::string moved;
    for (auto offset = offsets.rbegin(); offset != offsets.rend(); ++offset) {
      if (*offset == kNone) continue;
      moved += "junk" + entries.substr(*offset, 16);
      *offset = moved.size() - 16;
    }
    entries = moved;
    offsets.push_back(1 << 30);
    poke<U32>(type.header, kCount, offsets.size());
    return plain(offsets);
  });
  EXPECT_THAT(same(), ElementsAre("arsc/bad-entry shadowed"));
}

TEST_F(Table, R5_UnknownChunksAreSkipped) {
  inner_.insert(inner_.begin() + 2, {0x7777, "", "body"});
  outer_.insert(outer_.begin(), {0x7777, "", "body"});
  EXPECT_THAT(same(), ElementsAre("arsc/unknown-chunk"));
}

TEST_F(Table, R6_TheFirstPoolWins) {
  const RawChunk decoy = RawChunk::pool({utf8("string"), utf8("string")}, true);
  outer_.insert(outer_.begin() + 1, decoy);
  inner_.insert(inner_.begin() + 2, decoy);
  EXPECT_THAT(same(), ElementsAre("arsc/extra-pool! shadowed"));
}

TEST_F(Table, R7_SpecsMayRepeatOrBeMissing) {
  inner_.push_back(*std::ranges::find(inner_, Chunk::kTypeSpec, &RawChunk::type));
  EXPECT_THAT(same(), ElementsAre("arsc/repeated-spec"));
  std::erase_if(inner_, [](const RawChunk& chunk) { return chunk.type == Chunk::kTypeSpec; });
  EXPECT_THAT(same(), ElementsAre("arsc/bad-structure! recovered"));
}

TEST_F(Table, R7_UndeclaredPackagesAreRecovered) {
  poke<U32>(root_.header, 0, 0);
  EXPECT_THAT(same(), ElementsAre("arsc/bad-structure! recovered"));
}

TEST_F(Table, R8_ThePackageHeaderMayBeShortAndItsIdAnything) {
  std::string& header = outer_.back().header;
  header.resize(276);
  for (const std::size_t pool : {260, 268}) poke<U32>(header, pool, peek<U32>(header, pool) - 4);
  EXPECT_THAT(same(), IsEmpty());
  poke<U32>(header, 0, 0);
  EXPECT_THAT(same(), IsEmpty());
  poke<U32>(header, 0, 0x42);
  EXPECT_EQ(open_app(bytes())->string_resource(0x42040001), "Formats");
}

TEST_F(Table, R9_TypesMayBeRenamedAndConfigurationsGrow) {
  const std::size_t old_size = inner_[0].bytes().size();
  inner_[0] = RawChunk::pool(std::vector(inner_[0].strings().size(), utf8("a")), true);
  std::string& header = outer_.back().header;
  poke<U32>(header, 268, peek<U32>(header, 268) + inner_[0].bytes().size() - old_size);
  rewrite_types([](RawChunk& type, auto& offsets, auto&) {
    type.header.append(16, '\0');
    poke<U32>(type.header, kConfig, type.header.size() - kConfig);
    return plain(offsets);
  });
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Table, R10_ACompressedTableIsRead) {
  zip_.put("resources.arsc", root_.bytes());
  EXPECT_THAT(same_app(zip_.bytes()), ElementsAre("arsc/not-mappable recovered"));
}

TEST_F(Table, ABrokenTableCostsOnlyItsValues) {
  zip_.put("resources.arsc", "not a table", false);
  const auto package = open_app(zip_.bytes());
  EXPECT_EQ(package->app().permissions_size(), 2);
  EXPECT_THAT(oddities(*package), ElementsAre("gap broken-resources"));
}

}  // namespace
}  // namespace tripod::test
