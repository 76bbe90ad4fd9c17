#include "apk/editing.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "apk/string_pool.h"
#include "archive/zip.h"
#include "base/file.h"
#include "base/process.h"

namespace tripod::test {
namespace {

// With Z_FULL_FLUSH the result may be followed by any other stream.
std::string deflated(const std::string& plain, int flush) {
  z_stream state{};
  deflateInit2(&state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&state, plain.size()) + 16, '\0');
  state.next_in = as_bytes(plain).data();
  state.avail_in = plain.size();
  state.next_out = reinterpret_cast<Bytef*>(out.data());
  state.avail_out = out.size();
  deflate(&state, flush);
  out.resize(state.total_out);
  deflateEnd(&state);
  return out;
}

std::string common_fields(const ZipHeader& h) {
  return pack(U16{20}, h.flags, h.method, U32{0}, h.crc, h.compressed_size, h.size,
              static_cast<U16>(h.name.size()), static_cast<U16>(h.extras.size()));
}

std::string output_of(const std::vector<std::string>& command,
                      const std::filesystem::path& output) {
  must(wait_for(must(spawn(command))));
  return must(read_file(output));
}

std::string code_of(apk::Package& package) {
  std::string all;
  for (const auto& dex : must(package.code())) all += as_text(dex.content.bytes());
  return all;
}

}  // namespace

Member::Member(const std::string& name, std::string plain, bool compress)
    : content(std::move(plain)), data(compress ? deflated(content, Z_FINISH) : content) {
  local = {.name = name,
           .method = compress ? archive::kDeflated : archive::kStored,
           .crc = static_cast<U32>(crc32(0, as_bytes(content).data(), content.size())),
           .compressed_size = static_cast<U32>(data.size()),
           .size = static_cast<U32>(content.size())};
  central = local;
}

Member Member::padded(const std::string& name, const std::string& start, U32 mebibytes) {
  Member member(name, start);
  member.data = deflated(start, Z_FULL_FLUSH);
  const std::string zeros = deflated(std::string(1 << 20, '\0'), Z_FULL_FLUSH);
  for (U32 i = 0; i < mebibytes; ++i) member.data += zeros;
  member.data += deflated("", Z_FINISH);
  member.in_both_headers([&](ZipHeader& header) {
    header.size += mebibytes << 20;
    header.compressed_size = member.data.size();
  });
  return member;
}

void Member::in_both_headers(const std::function<void(ZipHeader&)>& alter) {
  alter(local);
  alter(central);
}

ZipFile ZipFile::parse(const std::string& bytes) {
  Notes notes;
  auto zip = must(archive::Zip::open(Buffer::borrow(as_bytes(bytes)), "",
                                     std::make_shared<archive::OutputBudget>(bytes.size()), notes));
  ZipFile file;
  for (const archive::Entry& entry : zip.entries()) {
    const Buffer content = must(zip.read(entry, archive::ReadPath::kAsset, notes));
    file.members.emplace_back(std::string(entry.name), std::string(as_text(content.bytes())),
                              entry.method == archive::kDeflated);
  }
  return file;
}

Member& ZipFile::operator[](std::string_view name) {
  for (Member& member : members) {
    if (member.central.name == name) return member;
  }
  throw std::runtime_error("no member " + std::string(name));
}

Member& ZipFile::put(const std::string& name, const std::string& content, bool compress) {
  Member added(name, content, compress);
  remove(name);
  return members.emplace_back(std::move(added));
}

void ZipFile::remove(std::string_view name) {
  std::erase_if(members, [&](const Member& member) { return member.central.name == name; });
}

std::string ZipFile::bytes() const {
  std::string file = prefix;
  std::string directory;
  for (const Member& member : members) {
    ZipHeader local = member.local;
    ZipHeader central = member.central;
    U32 offset = file.size();
    // As zipalign does.
    local.extras.append(-(offset + 30 + local.name.size() + local.extras.size()) % 4, '\0');
    if (zip64) {
      central.extras +=
          pack(U16{1}, U16{24}, U64{central.size}, U64{central.compressed_size}, U64{offset});
      central.size = central.compressed_size = offset = archive::kSeeZip64;
    }
    file += "PK\3\4" + common_fields(local) + local.name + local.extras + member.data;
    directory += "PK\1\2" + pack(U16{20}) + common_fields(central) + pack(U16{0}, U64{0}, offset) +
                 central.name + central.extras;
  }
  U64 entries = count.value_or(members.size());
  U64 start = file.size();
  file += directory;
  if (zip64) {
    const U64 record = file.size();
    file +=
        "PK\6\6" + pack(U64{44}, U32{45}, U64{0}, entries, entries, U64{directory.size()}, start);
    file += "PK\6\7" + pack(U32{0}, record, U32{1});
    entries = start = archive::kSeeZip64;
  }
  return file + "PK\5\6" +
         pack(U32{0}, static_cast<U16>(entries), static_cast<U16>(entries),
              static_cast<U32>(directory.size()), static_cast<U32>(start),
              static_cast<U16>(comment.size())) +
         comment;
}

std::string utf16(std::string_view ascii) {
  std::string encoded = ascii.size() < 0x8000 ? "" : pack<U16>(0x8000 | ascii.size() >> 16);
  encoded += pack<U16>(ascii.size());
  for (const char c : ascii) encoded += pack<U16>(c);
  return encoded + pack(U16{0});
}

std::string utf8(const std::string& text, std::optional<std::size_t> units) {
  const auto length = [](std::size_t n) {
    return n < 0x80 ? pack<U8>(n) : pack<U8, U8>(0x80 | n >> 8, n);
  };
  return length(units.value_or(text.size())) + length(text.size()) + text + '\0';
}

RawChunk RawChunk::parse(const std::string& bytes) {
  const U16 header_size = peek<U16>(bytes, 2);
  return {peek<U16>(bytes, 0), bytes.substr(8, header_size - 8),
          bytes.substr(header_size, peek<U32>(bytes, 4) - header_size)};
}

RawChunk RawChunk::pool(const std::vector<std::string>& strings, bool utf8) {
  std::string offsets;
  std::string data;
  for (const std::string& string : strings) {
    offsets += pack<U32>(data.size());
    data += string;
  }
  data.append(-data.size() % 4, '\0');
  return {
      apk::Chunk::kStringPool,
      pack<U32, U32, U32, U32, U32>(strings.size(), 0, utf8 ? 0x100 : 0, 28 + offsets.size(), 0),
      offsets + data};
}

std::vector<RawChunk> RawChunk::children() const {
  std::vector<RawChunk> chunks;
  for (std::size_t at = 0; at < body.size(); at += peek<U32>(body, at + 4)) {
    chunks.push_back(parse(body.substr(at)));
  }
  return chunks;
}

void RawChunk::set_children(const std::vector<RawChunk>& chunks) {
  body.clear();
  for (const RawChunk& chunk : chunks) body += chunk.bytes();
}

std::vector<std::string> RawChunk::strings() const {
  Notes notes;
  const std::string whole = bytes();
  auto parsed = must(apk::StringPool::parse(must(apk::Chunk::at(as_bytes(whole))), {notes, ""}));
  std::vector<std::string> all(peek<U32>(header, 0));
  for (U32 i = 0; i < all.size(); ++i) all[i] = parsed.at(i).value();
  return all;
}

std::string RawChunk::bytes() const {
  return pack<U16, U16, U32>(type, 8 + header.size(), 8 + header.size() + body.size()) + header +
         body;
}

const std::string& clean_app() {
  static const std::string app = [] {
    const TempDir dir;
    const auto built = dir.path() / "app.apk";
    return output_of({"tests/fixtures/build_app.sh", "tests/fixtures/formats", built}, built);
  }();
  return app;
}

std::string repack(const std::string& form, const std::vector<std::string>& keys,
                   const std::string& apk) {
  const TempDir dir;
  must(write_file(dir.path() / "in.apk", apk));
  std::vector<std::string> command = {"tests/fixtures/repack_app.sh", form, dir.path() / "in.apk",
                                      dir.path() / "out"};
  command.insert(command.end(), keys.begin(), keys.end());
  return output_of(command, dir.path() / "out");
}

apk::Opened open_bytes(const std::string& bytes) {
  Buffer copy = must(Buffer::allocate(bytes.size()));
  std::ranges::copy(bytes, copy.writable().begin());
  return apk::open(copy);
}

std::unique_ptr<apk::Package> open_app(const std::string& bytes) {
  apk::Opened opened = open_bytes(bytes);
  if (const auto* foreign = std::get_if<apk::Foreign>(&opened))
    throw std::runtime_error(foreign->description);
  return std::get<std::unique_ptr<apk::Package>>(std::move(opened));
}

apk::Foreign open_foreign(const std::string& bytes) {
  return std::get<apk::Foreign>(open_bytes(bytes));
}

std::vector<std::string> names_of(const std::vector<apk::NamedBytes>& code) {
  std::vector<std::string> names(code.size());
  std::ranges::transform(code, names.begin(), &apk::NamedBytes::name);
  return names;
}

std::vector<std::string> oddities(apk::Package& package) {
  package.app();
  package.signers();
  package.layouts();
  package.embedded();
  must(package.code());
  std::vector<std::string> found;
  for (const pb::Anomaly& anomaly : package.notes().anomalies()) {
    found.push_back(anomaly.id() + (anomaly.tampering() ? "!" : "") +
                    (anomaly.view() == pb::device ? "" : " " + pb::View_Name(anomaly.view())));
  }
  for (const pb::Gap& gap : package.notes().gaps()) {
    const std::string line = "gap " + gap.kind() + (gap.main_logic() ? "!" : "");
    if (found.empty() || found.back() != line) found.push_back(line);
  }
  return found;
}

std::vector<std::string> same_app(const std::string& altered) {
  const auto clean = open_app(clean_app());
  const auto package = open_app(altered);
  pb::App app = package->app();
  app.clear_shadowed_elements();
  EXPECT_EQ(app.DebugString(), clean->app().DebugString());
  EXPECT_TRUE(code_of(*package) == code_of(*clean));
  return oddities(*package);
}

}  // namespace tripod::test
