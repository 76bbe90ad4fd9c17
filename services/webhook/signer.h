// Signatures as Standard Webhooks 1.0 defines them, so that its libraries can check ours.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "proto/settings.pb.h"

namespace tripod::webhook {

class Signer {
 public:
  // An Error says what is wrong with a setting, and quotes none.
  static Result<Signer> from(const pb::WebhookSettings& settings);

  // Whole header lines.
  std::vector<std::string> headers(std::string_view id, std::int64_t unix_time,
                                   std::string_view body) const;

  // The URL's scheme and host, which may be logged. The rest of it may be a secret.
  const std::string& receiver() const { return receiver_; }

 private:
  std::vector<std::string> keys_;
  std::string receiver_;
};

}  // namespace tripod::webhook
