// A node's copies of the samples that its extractor reads, fetched from tripodd when a task needs
// them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "base/file.h"
#include "coordinator/foreman.h"
#include "coordinator/pieces.h"

namespace tripod::node {

using coordinator::Clock;

class Depot {
 public:
  Depot(std::filesystem::path directory, std::function<void(const pb::Piece&)> fetch)
      : directory_(std::move(directory)), fetch_(std::move(fetch)) {}

  std::filesystem::path path(const std::string& sha256) const { return directory_ / sha256; }

  // Calls `arrived`, now or from take(), with null once the file is whole, or else with the cause.
  // Either way, release() must follow.
  using Arrived = std::function<void(const pb::Failure*)>;
  void hold(const std::string& sha256, Arrived arrived);
  // A feed that is `unfinished` is kept whatever its size, since its next page will come here too.
  void release(const std::string& sha256, bool unfinished);

  void take(const pb::Piece& piece);

  // Removes the copies that nobody holds and that are old, or too many.
  void trim();

 private:
  struct Copy {
    UniqueFd file;  // Open while it is on its way.
    std::uint64_t size = 0;
    bool whole = false;
    bool unfinished = false;
    std::size_t holders = 0;
    Clock::time_point used;
    std::vector<Arrived> waiting;
  };

  void ask(const std::string& sha256, const Copy& copy);
  void settle(const std::string& sha256, Copy& copy, pb::Failure::Cause cause, const Result<>& how);

  std::filesystem::path directory_;
  std::function<void(const pb::Piece&)> fetch_;
  std::map<std::string, Copy> copies_;
};

}  // namespace tripod::node
