// Sends tripodd the members that a node's extractor has unpacked, and removes them here.
#pragma once

#include <functional>
#include <map>

#include "coordinator/pieces.h"

namespace tripod::node {

class Uploads {
 public:
  // `done` gets each result back once its members are durable at tripodd, or else as a failure.
  Uploads(std::filesystem::path data_dir, std::function<void(pb::Piece)> store,
          std::function<void(pb::FromWorker)> done)
      : data_dir_(std::move(data_dir)), store_(std::move(store)), done_(std::move(done)) {}

  void start(pb::FromWorker result);
  void take(const pb::Piece& receipt);
  void cancel(std::uint64_t lease);

 private:
  struct Upload {
    pb::FromWorker result;
    int member = 0;
  };

  void go_on(Upload& upload, std::uint64_t offset);
  void give_up(Upload& upload, const std::string& why);

  std::filesystem::path data_dir_;
  std::function<void(pb::Piece)> store_;
  std::function<void(pb::FromWorker)> done_;
  std::map<std::uint64_t, Upload> uploads_;  // By lease.
};

}  // namespace tripod::node
