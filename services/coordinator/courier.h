// Carries samples between the store and nodes, a piece at a time and off the daemon's loop.
#pragma once

#include <memory>

#include "coordinator/desk.h"
#include "coordinator/pieces.h"
#include "store/samples.h"

namespace tripod::coordinator {

class Courier {
 public:
  // What one lease lets a node do.
  struct Permit {
    std::uint64_t worker = 0;
    std::string sha256;  // The sample that it may fetch, if any.
    // Set if it may store samples; holds the one that is half stored.
    std::shared_ptr<std::unique_ptr<store::SampleWriter>> upload;
  };
  static Permit permit(const pb::ToWorker& work, std::uint64_t worker);

  explicit Courier(const pb::Settings& settings) : settings_(settings) {}

  // Each replies once, now or from finish().
  using Reply = std::function<void(const pb::ToNode&)>;
  void fetch(const pb::Piece& wanted, bool permitted, const Reply& reply);
  void store(const pb::Piece& piece, const Permit* permit, const Reply& reply);

  // Whether every member that has no error is in the store.
  bool has_members(const pb::Unpacked& page) const;

  int fd() const { return threads_.fd(); }
  void finish() { threads_.finish(); }

 private:
  bool has(const std::string& sha256) const;
  Result<bool> write(const pb::Piece& piece, std::unique_ptr<store::SampleWriter>& writer) const;

  const pb::Settings& settings_;
  Desk threads_;
};

}  // namespace tripod::coordinator
