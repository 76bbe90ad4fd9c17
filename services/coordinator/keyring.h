// The keys of model backends. They live here and in tasks on their way to a worker, never on disk.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/control.pb.h"

namespace tripod::coordinator {

class Keyring {
 public:
  // `own` is the daemon's backend, whose key no client replaces.
  explicit Keyring(const pb::ModelSettings& own) : own_url_(own.key().empty() ? "" : own.url()) {
    if (!own_url_.empty()) keys_[own_url_] = own.key();
  }

  void lend(const pb::Credential& lent) {
    if (!lent.key().empty() && lent.url() != own_url_) keys_[lent.url()] = lent.key();
  }

  bool holds(const std::string& url) const { return keys_.contains(url); }

  // Gives `model` the key of its URL, if there is one.
  void unlock(pb::ModelSettings& model) const {
    if (const auto found = keys_.find(model.url()); found != keys_.end()) {
      model.set_key(found->second);
    }
  }

  void copy_to(pb::Reply& reply) const {
    for (const auto& [url, key] : keys_) {
      pb::Credential& credential = *reply.add_credentials();
      credential.set_url(url);
      credential.set_key(key);
    }
  }

 private:
  std::string own_url_;
  std::map<std::string, std::string> keys_;
};

}  // namespace tripod::coordinator
