// The workers that are ready, on every host, and which of them should get a piece of work.
#pragma once

#include <map>

#include "coordinator/foreman.h"
#include "coordinator/keyring.h"

namespace tripod::coordinator {

// Questions are no tickets, but have slots as a lane does.
inline constexpr std::string_view kQueryLane = "query";

class Crew {
 public:
  // What one worker does in one lane.
  struct Post {
    std::uint32_t leased = 0;
    bool reserved = false;          // For one task that may be what kills the worker.
    Clock::time_point rests_until;  // Its disk was full.
  };

  struct Hand {
    Worker worker;
    bool takes_work = true;
    std::map<std::string, Post, std::less<>> posts;
  };

  struct Need {
    std::string_view program;
    std::string_view lane;
    bool alone = false;
    // If set, work on it always goes to the same worker, which has it at hand: our own, or else one
    // that the hash picks.
    std::string_view sample;
  };

  Crew(const pb::Settings& settings, const Keyring& keyring)
      : settings_(settings), keyring_(keyring) {}

  void add(Worker worker);
  void remove(std::uint64_t id) { hands_.erase(id); }
  Hand* find(std::uint64_t id);
  const std::map<std::uint64_t, Hand>& hands() const { return hands_; }

  // Whether any worker could do it, once it has a free slot.
  bool covers(const Need& need) const;

  // The least busy one with a free slot, or null.
  Hand* pick(const Need& need, Clock::time_point now);

  // Gives `model` its key, if `worker` may have that.
  void unlock(const Worker& worker, pb::ModelSettings& model) const;

 private:
  bool suits(const Hand& hand, const Need& need) const;
  std::uint32_t slots(const Worker& worker, std::string_view lane) const;

  const pb::Settings& settings_;
  const Keyring& keyring_;
  std::map<std::uint64_t, Hand> hands_;  // Our own come first.
};

}  // namespace tripod::coordinator
