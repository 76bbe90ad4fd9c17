#include "extract/indicators/hosts.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <libpsl.h>

#include <array>

#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

using Kind = Host::Kind;

constexpr std::size_t kMaxNameLength = 253;
constexpr std::size_t kMaxLabelLength = 63;

// Endings that the public suffix list leaves out.
constexpr std::string_view kReservedEndings = "invalid example test onion";
// Much-used endings that are not also words, variables or file extensions, as .io, .so and .app
// are.
constexpr std::string_view kPlainEndings =
    "com net org edu gov biz xyz icu onion invalid example au br ca cn co cz de eu fr ga gq hk ir "
    "jp kr kz nl pw ru su tk tw ua uk us uz vn za";
constexpr std::string_view kServiceLabels = "www api cdn mail smtp imap ftp ns1 ns2";
// How the names of packages, properties and actions begin.
constexpr std::string_view kNamespaceLabels =
    "com org net io de android androidx java javax kotlin kotlinx sun jdk dalvik ro persist sys";

bool is_public_suffix(const char* name) {
  return psl_is_public_suffix2(psl_builtin(), name, PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE) != 0;
}

std::optional<Host> parse_ipv4(const std::string& name) {
  std::array<std::uint8_t, 4> octets{};
  if (inet_pton(AF_INET, name.c_str(), octets.data()) != 1) return std::nullopt;
  if (octets[0] == 0 || octets[0] == 127 || octets[0] >= 224) return Host{Kind::kLocal, name};
  // Versions have small parts or end in zeros, and an OID starts with 0, 1 or 2.
  const auto large = std::ranges::count_if(octets, [](std::uint8_t octet) { return octet >= 32; });
  return Host{Kind::kAddress, name,
              octets[0] > 2 && octets[3] != 0 && (large > 1 || octets[0] > 31)};
}

std::optional<Host> parse_ipv6(const std::string& name) {
  std::array<std::uint8_t, 16> octets{};
  if (inet_pton(AF_INET6, name.c_str(), octets.data()) != 1) return std::nullopt;
  if (octets[0] == 0 || octets[0] >= 0xfe) return Host{Kind::kLocal, name};
  const bool is_global = octets[0] >> 5 == 1;
  return Host{Kind::kAddress, name, is_global && !name.ends_with("::")};
}

bool is_well_formed(std::string_view name) {
  const auto fits = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; };
  if (!std::ranges::all_of(name, fits) || name.starts_with('.') || name.ends_with('.') ||
      contains(name, "..")) {
    return false;
  }
  return !any_piece(name, ".", [](std::string_view label) {
    return label.size() > kMaxLabelLength || label.starts_with('-') || label.ends_with('-');
  });
}

std::optional<Host> parse_domain(const std::string& name, bool is_lower) {
  if (!is_well_formed(name)) return std::nullopt;
  const std::size_t last_dot = name.rfind('.');
  if (last_dot == std::string::npos) return Host{Kind::kLocal, name};
  const char* ending = &name[last_dot + 1];
  if (!is_listed(ending, kReservedEndings) && !is_public_suffix(ending)) {
    return Host{is_letter(*ending) ? Kind::kPrivate : Kind::kLocal, name};
  }
  const std::string_view first = std::string_view(name).substr(0, name.find('.'));
  const std::size_t dot_before = name.rfind('.', last_dot - 1);
  const bool has_three_labels = dot_before != std::string::npos;

  const bool looks_like_one = is_listed(ending, kPlainEndings) ||
                              (has_three_labels && (is_listed(first, kServiceLabels) ||
                                                    is_public_suffix(&name[dot_before + 1])));
  // Such as Dispatchers.IO.
  if (!looks_like_one && !is_lower) return Host{Kind::kPrivate, name};
  const bool is_bare_suffix =
      psl_is_public_suffix2(psl_builtin(), name.c_str(), PSL_TYPE_ICANN) != 0;
  return Host{Kind::kDomain, name,
              looks_like_one && is_lower && (has_three_labels || first.size() > 2) &&
                  !is_bare_suffix && !contains(name, "_") && !is_listed(first, kNamespaceLabels)};
}

}  // namespace

std::string Host::endpoint() const {
  return contains(name, ":") ? fmt::format("[{}]:{}", name, port)
                             : fmt::format("{}:{}", name, port);
}

std::optional<Host> parse_host(std::string_view text) {
  int port = 0;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon > 0 &&
      (text.find(':') == colon || text[colon - 1] == ']')) {
    const std::string_view digits = text.substr(colon + 1);
    // With no digits, code appends the port.
    if (is_number(digits) && digits.size() <= 5) port = std::stoi(std::string(digits));
    const bool is_placeholder = digits.empty() || digits[0] == '%' || digits[0] == '{';
    if (!is_placeholder && (port == 0 || port > UINT16_MAX)) return std::nullopt;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.empty() || text.size() > kMaxNameLength) return std::nullopt;
  const std::string name = lower_case(text);
  if (contains(name, {"\0", 1})) return std::nullopt;
  std::optional<Host> host = contains(name, ":") ? parse_ipv6(name) : parse_ipv4(name);
  if (!host) host = parse_domain(name, name == text);
  if (!host) return std::nullopt;
  host->port = port;
  if (host->kind == Kind::kAddress && port != 0) host->is_plain = true;
  return host;
}

}  // namespace tripod::extract
