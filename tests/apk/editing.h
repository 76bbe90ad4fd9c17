// Taking our fixture app apart, so that a test can alter one thing and put it together again.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <functional>

#include "apk/package.h"
#include "support/fixtures.h"

namespace tripod::test {

inline constexpr const char* kManifest = "AndroidManifest.xml";

// Little-endian integers, each at its own width.
template <class... T>
std::string pack(T... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

template <class T>
T peek(const std::string& bytes, std::size_t at) {
  T value;
  std::memcpy(&value, &bytes.at(at + sizeof value - 1) + 1 - sizeof value, sizeof value);
  return value;
}

template <class T>
void poke(std::string& bytes, std::size_t at, std::type_identity_t<T> value) {
  bytes.replace(at, sizeof value, pack(value));
}

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

struct ZipHeader {
  std::string name;
  U16 flags = 0;
  U16 method = 0;
  U32 crc = 0;
  U32 compressed_size = 0;
  U32 size = 0;
  std::string extras;
};

struct Member {
  Member(const std::string& name, std::string plain, bool compress = true);
  // `start` and then `mebibytes` of zeros, deflated without being held in memory.
  static Member padded(const std::string& name, const std::string& start, U32 mebibytes);

  void in_both_headers(const std::function<void(ZipHeader&)>& alter);

  std::string content;
  std::string data;  // As written after the local header.
  ZipHeader local;
  ZipHeader central;
};

struct ZipFile {
  static ZipFile parse(const std::string& bytes);

  Member& operator[](std::string_view name);
  // Replaces or adds a member.
  Member& put(const std::string& name, const std::string& content, bool compress = true);
  void remove(std::string_view name);
  std::string bytes() const;

  std::vector<Member> members;
  std::string prefix;  // Counted in the offsets.
  std::string comment;
  std::optional<U64> count;
  bool zip64 = false;
};

// A string as a pool holds it. `units` replaces its true length in UTF-16.
std::string utf16(std::string_view ascii);
std::string utf8(const std::string& text, std::optional<std::size_t> units = std::nullopt);

struct RawChunk {
  static RawChunk parse(const std::string& bytes);
  // A string pool. `strings` are already encoded, each with its lengths and its terminator.
  static RawChunk pool(const std::vector<std::string>& strings, bool utf8);

  std::vector<RawChunk> children() const;
  void set_children(const std::vector<RawChunk>& chunks);
  // The strings of a pool.
  std::vector<std::string> strings() const;
  std::string bytes() const;

  U16 type = 0;
  std::string header;  // After the type and the two sizes.
  std::string body;
};

// tests/fixtures/formats, built.
const std::string& clean_app();
// clean_app(), or `apk`, through tests/fixtures/repack_app.sh.
std::string repack(const std::string& form, const std::vector<std::string>& keys = {},
                   const std::string& apk = clean_app());

apk::Opened open_bytes(const std::string& bytes);
// Throws unless `bytes` open as an app.
std::unique_ptr<apk::Package> open_app(const std::string& bytes);
// Throws unless they are foreign.
apk::Foreign open_foreign(const std::string& bytes);

std::vector<std::string> names_of(const std::vector<apk::NamedBytes>& code);

// Reads all of `package`, and lists its anomalies as "id", with "!" after it for tampering and the
// view if that is not `device`, and then its gaps as "gap kind", with "!" for a major one.
std::vector<std::string> oddities(apk::Package& package);

// Expects `altered` to have the manifest and code of clean_app(), and returns its oddities.
std::vector<std::string> same_app(const std::string& altered);

}  // namespace tripod::test
