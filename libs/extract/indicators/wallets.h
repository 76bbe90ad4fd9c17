// Cryptocurrency addresses.
#pragma once

#include <string_view>

namespace tripod::extract {

// Whether `word` is an address with a right checksum: Base58Check (Bitcoin, Litecoin, Dogecoin,
// Dash, Tron), Bech32 or Bech32m (Bitcoin, Litecoin), Ethereum's EIP-55, or Monero's.
bool is_wallet(std::string_view word);

// An Ethereum address in lower case, which has no checksum.
bool is_unchecked_wallet(std::string_view word);

}  // namespace tripod::extract
