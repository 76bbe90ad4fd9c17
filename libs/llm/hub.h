// Fetching GGUF files from Hugging Face, or from a mirror of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/result.h"

namespace tripod::llm {

struct Hub {
  std::string url;
  std::string token;
};

struct HubFile {
  std::string url;  // At one commit, if the hub says which.
  std::string name;
  std::uint64_t size = 0;
  std::string sha256;  // Empty if the hub does not say.
};

// `wanted` is OWNER/REPO/PATH.gguf, a file's address on the hub, or OWNER/REPO[:QUANTISATION],
// which means Q4_K_M unless there is only one. A model that is split has several files, in order.
Result<std::vector<HubFile>> find_on_hub(const Hub& hub, std::string_view wanted);

// Whether `name` is that of a split model's second file, or of a later one.
bool is_later_part(std::string_view name);

// How many of the file's bytes are here, and whether they are being checked rather than fetched.
using Progress = std::function<void(std::uint64_t bytes, bool checking)>;

// Durably puts `file` in `folder`, unless it is there already. It takes its name only once it has
// its SHA-256 and is GGUF. An interrupted fetch goes on from where it stopped, now or in a later
// call.
Result<> fetch(const Hub& hub, const HubFile& file, const std::filesystem::path& folder,
               const Progress& progress);

Result<> check_gguf(const std::filesystem::path& file);

}  // namespace tripod::llm
