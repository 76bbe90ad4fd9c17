#include "archive/feed.h"

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/hmac.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"

namespace tripod::archive {
namespace {

constexpr std::size_t kBlockBytes = 256 << 10;
constexpr std::size_t kMaxNameBytes = 1024;
// A local header and a directory entry, without the name that each repeats.
constexpr std::uint64_t kHeaderBytes = 30 + 46;
// A few overlaps are damage; more are a bomb.
constexpr std::size_t kMaxOverlaps = 8;

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};
using ZipFile = std::unique_ptr<zip_file_t, Releaser<zip_fclose>>;

// libzip's own file source calls stat, which a confined process may not.
class Source {
 public:
  Source(int fd, std::uint64_t size) : fd_(fd), size_(size) { zip_error_init(&error_); }

  static zip_int64_t callback(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    return static_cast<Source*>(self)->run(data, size, command);
  }

  std::uint64_t size() const { return size_; }
  std::uint64_t position() const { return position_; }

 private:
  zip_int64_t run(void* data, zip_uint64_t size, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_READ: {
        const ssize_t got = TEMP_FAILURE_RETRY(pread(fd_, data, size, position_));
        got < 0 ? zip_error_set(&error_, ZIP_ER_READ, errno) : void(position_ += got);
        return got;
      }
      case ZIP_SOURCE_SEEK: {
        const auto target = zip_source_seek_compute_offset(position_, size_, data, size, &error_);
        if (target < 0) return -1;
        position_ = target;
        return 0;
      }
      case ZIP_SOURCE_TELL:
        return position_;
      case ZIP_SOURCE_STAT: {
        auto* stat = static_cast<zip_stat_t*>(data);
        stat->size = size_;
        stat->valid |= ZIP_STAT_SIZE;
        return sizeof *stat;
      }
      case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&error_, data, size);
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      default:
        return 0;
    }
  }

  int fd_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
  zip_error_t error_{};
};

enum class Refusal : std::uint8_t { kNone, kTooLarge, kBomb, kOverlap };

struct Member {
  std::uint64_t entry = 0;  // libzip's index.
  std::uint64_t size = 0;
  std::uint64_t stored_size = 0;
  std::uint32_t crc = 0;
  std::uint16_t method = 0;
  std::uint16_t cipher = 0;
  Refusal refusal = Refusal::kNone;
};

bool is_litter(std::string_view name) {
  const std::string_view base = name.substr(name.find_last_of("/\\") + 1);
  return (base.empty() && !name.empty()) || name.starts_with("__MACOSX/") ||
         base.starts_with("._") || base == ".DS_Store" || base == "Thumbs.db" ||
         base == "desktop.ini";
}

bool is_aes(std::uint16_t cipher) { return cipher >= ZIP_EM_AES_128 && cipher <= ZIP_EM_AES_256; }

}  // namespace

class Feed::State {
 public:
  State(int fd, std::uint64_t size, std::vector<std::string> passwords)
      : source_(fd, size), passwords_(std::move(passwords)), block_(kBlockBytes) {
    std::erase(passwords_, "");
  }

  Result<> open() {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_function_create(Source::callback, &source_, &error);
    if (source != nullptr) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    if (!zip_) {
      auto failure = fail("the archive's directory cannot be read: {}", zip_error_strerror(&error));
      zip_source_free(source);
      zip_error_fini(&error);
      return failure;
    }
    const auto entries = static_cast<std::uint64_t>(zip_get_num_entries(zip_.get(), 0));
    if (entries > kMaxEntries) {
      return fail("the archive has {} entries, and the limit is {}: split it", entries,
                  kMaxEntries);
    }
    // Members can overlap to any effect only if they claim more room than the archive has.
    if (list_members(entries) > source_.size()) TRIPOD_TRY(refuse_overlaps());
    refuse_bombs();
    return {};
  }

  std::size_t size() const { return members_.size(); }

  std::string name(std::size_t index) const {
    const char* name = zip_get_name(zip_.get(), members_.at(index).entry, ZIP_FL_ENC_GUESS);
    return shorten(to_utf8(name == nullptr ? "" : name), kMaxNameBytes);
  }

  Result<> read(std::size_t index, Sink& sink) {
    const Member& member = members_.at(index);
    TRIPOD_TRY(admit(member));
    if (member.cipher == ZIP_EM_NONE) return copy(member, open_member(member, 0).get(), sink);
    Result<> outcome = fail("no password opens it: add the right one to feeds.passwords");
    for (auto password = passwords_.begin(); password != passwords_.end(); ++password) {
      const ZipFile file = open_member(member, 0, password->c_str());
      if (!file && zip_error_code_zip(zip_get_error(zip_.get())) == ZIP_ER_WRONGPASSWD) continue;
      outcome = file && is_aes(member.cipher) ? authenticate(member, *password) : Result<>();
      if (outcome) outcome = copy(member, file.get(), sink);
      if (outcome) {
        // The next member most likely has the same one.
        std::rotate(passwords_.begin(), password, password + 1);
        break;
      }
      outcome.error().message += ", or its password is not in feeds.passwords";
      sink.restart();
    }
    return outcome;
  }

 private:
  // Returns the least size of an archive that holds them side by side.
  std::uint64_t list_members(std::uint64_t entries) {
    std::uint64_t room = 0;
    for (std::uint64_t entry = 0; entry < entries; ++entry) {
      zip_stat_t stat;
      if (zip_stat_index(zip_.get(), entry, ZIP_FL_ENC_RAW, &stat) != 0) continue;
      room += std::min(stat.comp_size, source_.size()) + kHeaderBytes + 2 * std::strlen(stat.name);
      if (is_litter(stat.name) || is_link(entry)) continue;
      members_.push_back(
          {entry, stat.size, stat.comp_size, stat.crc, stat.comp_method, stat.encryption_method});
    }
    return room;
  }

  bool is_link(std::uint64_t entry) const {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(zip_.get(), entry, 0, &system, &attributes);
    return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
  }

  Result<> refuse_overlaps() {
    std::vector<std::pair<std::uint64_t, Member*>> starts;
    for (Member& member : members_) {
      // libzip does not say where a member lies, but the source sees it fetch the first byte.
      const ZipFile raw = open_member(member, ZIP_FL_ENCRYPTED);
      if (!raw || zip_fread(raw.get(), block_.data(), 1) != 1) continue;
      starts.emplace_back(source_.position() - 1, &member);
    }
    // From the end, so that the member that is refused is the one that runs into the next.
    std::ranges::stable_sort(starts, std::greater(), [](const auto& start) { return start.first; });
    std::uint64_t end = source_.size();
    std::size_t overlaps = 0;
    for (const auto& [start, member] : starts) {
      if (member->stored_size > end - start) {
        member->refusal = Refusal::kOverlap;
        ++overlaps;
      }
      end = start;
    }
    if (overlaps <= kMaxOverlaps) return {};
    return fail("{} members of the archive overlap, as in a decompression bomb", overlaps);
  }

  void refuse_bombs() {
    std::uint64_t allowance = kFeedAllowance;
    for (Member& member : members_) {
      if (member.refusal != Refusal::kNone) continue;
      const std::uint64_t excess =
          member.size - std::min(member.size, kFeedRatio * member.stored_size);
      if (member.size > kMaxAppBytes) {
        member.refusal = Refusal::kTooLarge;
      } else if (excess > allowance) {
        member.refusal = Refusal::kBomb;
      } else {
        allowance -= excess;
      }
    }
  }

  static Result<> admit(const Member& member) {
    switch (member.refusal) {
      case Refusal::kTooLarge:
        return fail("it holds {} bytes, and the limit is {} GiB", member.size, kMaxAppBytes >> 30);
      case Refusal::kBomb:
        return fail(
            "its {} bytes would inflate to {}, like a decompression bomb: if it is none, "
            "unpack it and submit it alone",
            member.stored_size, member.size);
      case Refusal::kOverlap:
        return fail("its data overlaps another member's or passes the end of the archive");
      case Refusal::kNone:
        break;
    }
    if (zip_compression_method_supported(member.method, 0) == 0) {
      return fail("compression method {} is not supported: repack it with deflate", member.method);
    }
    if (zip_encryption_method_supported(member.cipher, 0) == 0) {
      return fail("its cipher is not supported: repack it with ZipCrypto or AES");
    }
    return {};
  }

  ZipFile open_member(const Member& member, zip_flags_t flags, const char* password = nullptr) {
    return ZipFile(zip_fopen_index_encrypted(zip_.get(), member.entry, flags, password));
  }

  Result<> copy(const Member& member, zip_file_t* file, Sink& sink) {
    if (file == nullptr) return fail("it is damaged ({})", zip_strerror(zip_.get()));
    for (std::uint64_t left = member.size;;) {
      // One byte more shows both a member that runs on and, at the end, a wrong checksum.
      const zip_int64_t got = zip_fread(file, block_.data(), std::min(left + 1, block_.size()));
      if (got < 0) {
        // 7-Zip and others write AES members with no CRC, which libzip 1.7 takes for a CRC of 0.
        const bool wrong_crc = zip_error_code_zip(zip_file_get_error(file)) == ZIP_ER_CRC;
        if (wrong_crc && left == 0 && is_aes(member.cipher) && member.crc == 0) return {};
        return fail("it is damaged ({})", zip_file_strerror(file));
      }
      if (got == 0 && left == 0) return {};
      if (got == 0 || static_cast<std::uint64_t>(got) > left) {
        return fail("it does not hold the {} bytes that it declares", member.size);
      }
      sink.write({block_.data(), static_cast<std::size_t>(got)});
      left -= got;
    }
  }

  // Checks an AES member's HMAC. libzip stops inflating before it has looked at it, and for a
  // stored member reports it just as it does the false CRC error that copy() has to overlook.
  Result<> authenticate(const Member& member, const std::string& password) {
    constexpr std::size_t kCheckBytes = 2;
    constexpr std::size_t kCodeBytes = 10;
    constexpr int kRounds = 1000;
    const std::size_t key_bytes = 16 + 8 * (member.cipher - ZIP_EM_AES_128);
    const std::size_t salt_bytes = key_bytes / 2;
    const ZipFile raw = open_member(member, ZIP_FL_ENCRYPTED);
    const auto fetch = [&](std::size_t size) {
      return raw && zip_fread(raw.get(), block_.data(), size) == static_cast<zip_int64_t>(size);
    };
    const auto damaged = [] { return fail("it is damaged (its authentication code is wrong)"); };
    if (!fetch(salt_bytes + kCheckBytes)) return damaged();

    // The key for the cipher, then the key for the HMAC.
    std::vector<std::uint8_t> keys(2 * key_bytes);
    const std::unique_ptr<HMAC_CTX, Releaser<HMAC_CTX_free>> hmac(HMAC_CTX_new());
    bool sound = PKCS5_PBKDF2_HMAC_SHA1(password.data(), password.size(), block_.data(), salt_bytes,
                                        kRounds, keys.size(), keys.data()) == 1 &&
                 HMAC_Init_ex(hmac.get(), &keys[key_bytes], key_bytes, EVP_sha1(), nullptr) == 1;
    std::uint64_t left = member.stored_size - salt_bytes - kCheckBytes - kCodeBytes;
    while (sound && left > 0) {
      const std::size_t size = std::min(left, block_.size());
      sound = fetch(size) && HMAC_Update(hmac.get(), block_.data(), size) == 1;
      left -= size;
    }
    std::array<std::uint8_t, EVP_MAX_MD_SIZE> code{};
    sound = sound && fetch(kCodeBytes) && HMAC_Final(hmac.get(), code.data(), nullptr) == 1;
    if (!sound || std::memcmp(code.data(), block_.data(), kCodeBytes) != 0) return damaged();
    return {};
  }

  Source source_;
  std::unique_ptr<zip_t, Releaser<zip_discard>> zip_;
  std::vector<std::string> passwords_;
  std::vector<Member> members_;
  std::vector<std::uint8_t> block_;
};

Result<Feed> Feed::open(int fd, std::vector<std::string> passwords) {
  const off_t size = lseek(fd, 0, SEEK_END);
  if (size < 0) return fail_errno("cannot read the archive");
  auto state = std::make_unique<State>(fd, size, std::move(passwords));
  TRIPOD_TRY(state->open());
  return Feed(std::move(state));
}

Feed::Feed(std::unique_ptr<State> state) : state_(std::move(state)) {}
Feed::Feed(Feed&&) noexcept = default;
Feed::~Feed() = default;

std::size_t Feed::size() const { return state_->size(); }

std::string Feed::name(std::size_t member) const { return state_->name(member); }

Result<> Feed::read(std::size_t member, Sink& sink) { return state_->read(member, sink); }

}  // namespace tripod::archive
