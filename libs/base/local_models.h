// The folder of GGUF files that tripodd's own llama-server runs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tripod {

// The model.url that stands for that server.
inline constexpr std::string_view kLocalUrl = "local";

inline constexpr std::string_view kModelSuffix = ".gguf";

// A link in the folder to the model that is used when the settings name no backend.
inline constexpr std::string_view kChosenLink = "chosen";

// The name of that model, or empty.
std::string chosen_model(const std::filesystem::path& folder);

// The file of the model `name`. The Error says how to get one.
Result<std::filesystem::path> find_model(const std::filesystem::path& folder,
                                         const std::string& name);

}  // namespace tripod
