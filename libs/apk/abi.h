// The copies of one native library, for several processors.
#pragma once

#include <array>
#include <string>
#include <utility>

namespace tripod::apk {

// The rank of a file's processor, the most used first, and what all its copies have in common.
inline std::pair<std::size_t, std::string> split_abi(const std::string& name) {
  constexpr auto kFolders =
      std::to_array<std::string_view>({"/arm64-v8a/", "/armeabi-v7a/", "/armeabi/", "/x86_64/",
                                       "/x86/", "/riscv64/", "/mips64/", "/mips/"});
  for (std::size_t i = 0; i < kFolders.size(); ++i) {
    if (const auto at = name.rfind(kFolders[i]); at != std::string::npos)
      return {i, name.substr(at + kFolders[i].size() - 1)};
  }
  return {0, name};
}

}  // namespace tripod::apk
