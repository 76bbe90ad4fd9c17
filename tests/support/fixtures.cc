#include "support/fixtures.h"

#include <cstdlib>

#include "base/file.h"
#include "base/process.h"

namespace tripod::test {

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "tripod-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string build_app(const Sources& sources) {
  const TempDir dir;
  for (const auto& [name, text] : sources) {
    const auto path = dir.path() / "src" / name;
    std::filesystem::create_directories(path.parent_path());
    must(write_file(path, text));
  }
  const auto built = dir.path() / "built";
  must(wait_for(must(spawn({"tests/fixtures/build_app.sh", dir.path() / "src", built}))));
  return must(read_file(built));
}

std::string assemble(const std::string& smali) { return build_app({{"classes.smali", smali}}); }

std::string manifest(const std::string& elements) {
  return R"(<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="app.test">)" +
         elements + "</manifest>";
}

std::optional<std::filesystem::path> test_data() {
  const char* folder = std::getenv("TRIPOD_TEST_DATA");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

}  // namespace tripod::test
