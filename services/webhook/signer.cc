#include "webhook/signer.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/split.h"

namespace tripod::webhook {
namespace {

constexpr std::size_t kShortestKey = 24;
constexpr std::size_t kLongestKey = 64;
constexpr std::uint32_t kMostSeconds = 3600;

Result<std::string> decode_secret(std::string_view name, std::string_view secret) {
  constexpr std::string_view kPrefix = "whsec_";
  // A file that a secret is taken from ends in a line break, as a rule.
  secret = secret.substr(0, secret.find_last_not_of(" \r\n") + 1);
  const std::string_view text = secret.substr(secret.starts_with(kPrefix) ? kPrefix.size() : 0);
  std::string key(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<std::uint8_t*>(key.data()),
                                   as_bytes(text).data(), static_cast<int>(text.size()));
  key.resize(std::max<std::ptrdiff_t>(0, size - std::ranges::count(text, '=')));
  if (!secret.starts_with(kPrefix) || key.size() < kShortestKey || key.size() > kLongestKey) {
    return fail(
        "{} must be whsec_ and then {} to {} bytes in base64; make one with "
        "'echo whsec_$(openssl rand -base64 32)'",
        name, kShortestKey, kLongestKey);
  }
  return key;
}

std::string sign(const std::string& key, std::string_view text) {
  std::array<std::uint8_t, 32> mac{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), as_bytes(text).data(), text.size(),
       mac.data(), nullptr);
  std::array<std::uint8_t, 2 * mac.size()> encoded{};
  const std::size_t size = EVP_EncodeBlock(encoded.data(), mac.data(), mac.size());
  return std::string(as_text({encoded.data(), size}));
}

}  // namespace

Result<Signer> Signer::from(const pb::WebhookSettings& settings) {
  const auto [scheme, rest] = split_once(settings.url(), "://");
  std::string_view host = rest.substr(0, rest.find_first_of("/?#"));
  host.remove_prefix(host.rfind('@') + 1);
  if ((scheme != "http" && scheme != "https") || host.empty() ||
      !std::ranges::all_of(rest, [](char c) { return c > ' ' && c <= '~'; })) {
    return fail("webhook.url must start with https:// or http://, and hold no space or line break");
  }
  for (const std::uint32_t seconds : {settings.timeout_seconds(), settings.retry_seconds()}) {
    if (seconds == 0 || seconds > kMostSeconds) {
      return fail("webhook.timeout_seconds and retry_seconds must be from 1 to {}", kMostSeconds);
    }
  }
  Signer signer;
  signer.receiver_ = fmt::format("{}://{}", scheme, host);
  signer.keys_.push_back(TRIPOD_TRY(decode_secret("webhook.secret", settings.secret())));
  if (!settings.old_secret().empty()) {
    signer.keys_.push_back(TRIPOD_TRY(decode_secret("webhook.old_secret", settings.old_secret())));
  }
  return signer;
}

std::vector<std::string> Signer::headers(std::string_view id, std::int64_t unix_time,
                                         std::string_view body) const {
  const std::string signed_text = fmt::format("{}.{}.{}", id, unix_time, body);
  std::string signatures = "webhook-signature:";
  for (const std::string& key : keys_) signatures += " v1," + sign(key, signed_text);
  return {fmt::format("webhook-id: {}", id), fmt::format("webhook-timestamp: {}", unix_time),
          signatures};
}

}  // namespace tripod::webhook
