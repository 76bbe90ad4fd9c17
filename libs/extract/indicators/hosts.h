// Whether text names a host, and how far its look alone can be trusted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tripod::extract {

struct Host {
  enum class Kind : std::uint8_t {
    kDomain,
    kAddress,
    kPrivate,  // Under an ending that the public DNS lacks, or spelled like a constant.
    kLocal,    // The device itself, or a single label.
  };
  Kind kind;
  std::string name;       // In lower case, and without brackets.
  bool is_plain = false;  // Unlikely to be a file, a package, a property, a version or an OID.
  int port = 0;

  bool is_public() const { return kind <= Kind::kAddress; }
  // With its port.
  std::string endpoint() const;
};

// Reads a domain, an IPv4 or an IPv6 address, with or without a port.
std::optional<Host> parse_host(std::string_view text);

}  // namespace tripod::extract
