// Test inputs built from readable text. Tests run from the top of the repository.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/result.h"

namespace tripod::test {

// The value of a Result that the test needs in order to go on.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return detail::unwrap(std::move(result));
}

// A new directory, removed with all that it holds at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// An app's source: file names and their text, laid out as tests/fixtures/build_app.sh describes.
using Sources = std::map<std::string, std::string>;

// The bytes of the unsigned APK that `sources` make. Results are cached on disk by content.
std::string build_app(const Sources& sources);

// The bytes of a DEX file holding the classes in `smali`, of which there may be several.
std::string assemble(const std::string& smali);

// A manifest for the package app.test, around `elements`.
std::string manifest(const std::string& elements);

// The folder that TRIPOD_TEST_DATA names. A test that needs it skips, saying so, if it is absent.
std::optional<std::filesystem::path> test_data();

}  // namespace tripod::test
