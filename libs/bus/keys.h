// CURVE keys, and the files that hold them. Each is a line: its kind, 64 hex digits, and a name.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::bus {

// Every key is 32 raw bytes.
struct KeyPair {
  std::string public_key;
  std::string secret_key;
};

// Makes `base`.key, for its owner alone, and `base`.pub. It replaces neither, and returns the line
// of the public key.
Result<std::string> make_key_files(const std::filesystem::path& base);

// Refuses a file that every user can read.
Result<KeyPair> read_secret_key(const std::filesystem::path& file);

struct PublicKeys {
  std::map<std::string, std::string> names;  // By key.
  std::vector<std::string> problems;         // What could not be read. None quotes a line.
};

// From a file, or from the *.pub files of a directory. Blank lines and # comments are passed over.
PublicKeys read_public_keys(const std::filesystem::path& path);

// From a file that holds exactly one.
Result<std::string> read_public_key(const std::filesystem::path& file);

}  // namespace tripod::bus
