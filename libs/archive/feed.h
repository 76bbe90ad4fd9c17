// A ZIP of samples, as feeds deliver them: plain, ZipCrypto or AES, of any size.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

namespace tripod::archive {

// A member may inflate to kFeedRatio times its stored size. What members claim beyond that comes
// out of kFeedAllowance, for the whole archive.
inline constexpr std::uint64_t kFeedRatio = 100;
inline constexpr std::uint64_t kFeedAllowance = std::uint64_t{256} << 20;

// Streams members one by one, in memory that does not depend on their size. It reads through
// pread(2) alone, so it works in a confined process.
class Feed {
 public:
  class Sink {
   public:
    virtual ~Sink() = default;
    virtual void write(Bytes bytes) = 0;
    // Forget what was written: a wrong password passed the cipher's short check.
    virtual void restart() = 0;
  };

  // `fd` must stay open. An error if the directory is damaged, too long, or built of overlaps.
  static Result<Feed> open(int fd, std::vector<std::string> passwords);

  Feed(Feed&&) noexcept;
  ~Feed();

  // Directories, links and archivers' litter, such as __MACOSX, are not counted as members.
  std::size_t size() const;
  // Valid UTF-8, and otherwise whatever the archive says: never use it as a path.
  std::string name(std::size_t member) const;

  // Writes no more than the member declares. After an error, which costs only this member, what
  // was written is worthless.
  Result<> read(std::size_t member, Sink& sink);

 private:
  class State;
  explicit Feed(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tripod::archive
