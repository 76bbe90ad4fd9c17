#include "bus/keys.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zmq.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/file.h"
#include "base/split.h"
#include "base/text.h"
#include "base/unhex.h"

namespace tripod::bus {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPublic = "tripod-public-key";
constexpr std::string_view kSecret = "tripod-secret-key";
constexpr std::size_t kKeyBytes = 32;
constexpr std::size_t kMaxNameBytes = 64;

// How ZeroMQ's functions take and give a key.
using Z85 = std::array<char, 41>;

std::string from_z85(const Z85& text) {
  std::string key(kKeyBytes, '\0');
  zmq_z85_decode(reinterpret_cast<std::uint8_t*>(key.data()), text.data());
  return key;
}

std::optional<std::string> read_key_digits(std::string_view digits) {
  return digits.size() == 2 * kKeyBytes ? unhex(digits) : std::nullopt;
}

struct Line {
  std::size_t number = 0;
  std::string kind;
  std::optional<std::string> key;
  std::string name;
};

Result<std::vector<Line>> read_lines(const fs::path& file) {
  std::string text = TRIPOD_TRY(read_file(file));
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r'; }, ' ');
  std::vector<Line> lines;
  for (std::size_t number = 0; const std::string_view line : split(text, '\n')) {
    ++number;
    std::vector<std::string_view> words = split(split_once(line, "#").first, ' ');
    std::erase(words, "");
    if (words.empty()) continue;
    words.resize(3);
    lines.push_back({number, std::string(words[0]), read_key_digits(words[1]),
                     shorten(printable(words[2]), kMaxNameBytes)});
  }
  return lines;
}

void add_public_keys(const fs::path& file, PublicKeys& keys) {
  const Result<std::vector<Line>> lines = read_lines(file);
  if (!lines) return keys.problems.push_back(lines.error().message);
  for (const Line& line : *lines) {
    if (line.kind == kPublic && line.key) {
      keys.names.emplace(*line.key, line.name);
    } else {
      keys.problems.push_back(fmt::format(
          "{}, line {}: {}; give the .pub file that 'tripod keygen' made", file.native(),
          line.number, line.kind == kSecret ? "this is a secret key" : "not a public key"));
    }
  }
}

Result<> create(const fs::path& path, const std::string& line, mode_t mode) {
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_WRONLY | O_CREAT | O_EXCL, mode));
  const Result<> written = write_all(file.get(), line + "\n");
  if (!written) unlink(path.c_str());
  return written;
}

}  // namespace

Result<std::string> make_key_files(const fs::path& base) {
  std::string name = printable(base.filename().native());
  if (name.empty()) return fail("give a name for the keys, such as {}node", base.native());
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '#'; }, '-');
  Z85 open{};
  Z85 secret{};
  if (zmq_curve_keypair(open.data(), secret.data()) != 0) return fail_errno("cannot make a key");
  const auto line = [&](std::string_view kind, const Z85& key) {
    return fmt::format("{} {} {}", kind, hex(as_bytes(from_z85(key))), name);
  };
  const fs::path secret_file = base.native() + ".key";
  TRIPOD_TRY(create(secret_file, line(kSecret, secret), 0600));
  const Result<> created = create(base.native() + ".pub", line(kPublic, open), 0644);
  if (!created) unlink(secret_file.c_str());
  return created.map([&] { return line(kPublic, open); });
}

Result<KeyPair> read_secret_key(const fs::path& file) {
  const std::vector<Line> lines = TRIPOD_TRY(read_lines(file));
  if (lines.size() != 1 || lines[0].kind != kSecret || !lines[0].key) {
    return fail("{} is not a secret key; give the .key file that 'tripod keygen' made",
                file.native());
  }
  if (struct stat status{}; stat(file.c_str(), &status) == 0 && (status.st_mode & S_IROTH) != 0) {
    return fail("every user can read the secret key {0}; run 'chmod o= {0}'", file.native());
  }
  Z85 open{};
  Z85 secret{};
  zmq_z85_encode(secret.data(), as_bytes(*lines[0].key).data(), kKeyBytes);
  if (zmq_curve_public(open.data(), secret.data()) != 0) return fail_errno(file.native());
  return KeyPair{from_z85(open), *lines[0].key};
}

PublicKeys read_public_keys(const fs::path& path) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    if (at->path().extension() == ".pub") files.insert(at->path());
  }
  if (error) files = {path};
  PublicKeys keys;
  for (const fs::path& file : files) add_public_keys(file, keys);
  return keys;
}

Result<std::string> read_public_key(const fs::path& file) {
  const PublicKeys keys = read_public_keys(file);
  if (!keys.problems.empty()) return fail("{}", keys.problems[0]);
  if (keys.names.size() != 1) {
    return fail("{} should hold one public key, but holds {}", file.native(), keys.names.size());
  }
  return keys.names.begin()->first;
}

}  // namespace tripod::bus
