// The sections of a digest that add up what reports and jobs say.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "proto/batch.pb.h"

namespace tripod::records {

class Tallies {
 public:
  // `limit` is that of the DigestRequest.
  explicit Tallies(std::size_t limit) : limit_(limit) {}

  // As its readers see it.
  void add_report(const pb::Report& report);
  void add_unknown(const pb::Report& report, const std::string& packer);
  void add_failure(const std::string& cause, const std::string& sha256, const std::string& name);

  // By the term of each. Those that are left when move_to() is called are the new ones.
  std::map<std::string, pb::Digest::NewIndicator>& indicators() { return indicators_; }

  void move_to(pb::Digest& digest);

 private:
  std::size_t limit_;
  std::map<std::string, pb::Digest::Alert> alerts_;
  std::map<std::string, pb::Digest::TechniqueCount> techniques_;
  std::map<std::pair<std::string, std::string>, pb::Digest::Unknowns> unknowns_;
  std::map<std::string, pb::Digest::NewIndicator> indicators_;
  std::map<std::string, pb::Digest::Failures> failures_;
};

// Moves the first `limit` of `items` to `list`, from the greatest `key` down. Equals keep their
// order.
template <class Item, class Key>
void move_ranked(std::vector<Item> items, const Key& key, std::size_t limit,
                 google::protobuf::RepeatedPtrField<Item>& list) {
  std::vector<Item*> order;
  order.reserve(items.size());
  for (Item& item : items) order.push_back(&item);
  std::ranges::stable_sort(order, std::greater<>(), [&](const Item* item) { return key(*item); });
  order.resize(std::min(order.size(), limit));
  for (Item* item : order) *list.Add() = std::move(*item);
}

}  // namespace tripod::records
