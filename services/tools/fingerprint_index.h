// A mirror of tripodd's log of fingerprints, in a file that can be mapped and searched at once.
#pragma once

#include "base/buffer.h"
#include "client/session.h"

namespace tripod::tools {

class FingerprintIndex {
 public:
  // Fetches the rows that the file lacks. Removing the file loses nothing.
  static Result<FingerprintIndex> open(client::Session& session);

  struct Match {
    std::uint64_t row;
    double similarity;
  };
  // About the `count` most similar rows, the best first; fewer if there are no more.
  std::vector<Match> nearest(std::string_view fingerprint, std::size_t count) const;

 private:
  FingerprintIndex(UniqueFd lock, Buffer codes)
      : lock_(std::move(lock)), codes_(std::move(codes)) {}

  UniqueFd lock_;
  Buffer codes_;
};

}  // namespace tripod::tools
