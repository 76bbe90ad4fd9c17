#include "rules/yaml_files.h"

#include <algorithm>

namespace tripod::rules {

namespace fs = std::filesystem;

Result<std::vector<fs::path>> files_under(const fs::path& top,
                                          std::initializer_list<std::string_view> extensions) {
  std::vector<fs::path> files;
  if (top.empty()) return files;
  std::error_code error;
  fs::recursive_directory_iterator it(top, fs::directory_options::follow_directory_symlink, error);
  if (error == std::errc::no_such_file_or_directory) return files;
  for (; !error && it != fs::end(it); it.increment(error)) {
    const fs::path& path = it->path();
    // Editors' backups, and the "..data" copy in a mounted Kubernetes ConfigMap.
    if (path.filename().native().starts_with('.')) {
      it.disable_recursion_pending();
    } else if (std::ranges::count(extensions, path.extension().native()) > 0) {
      files.push_back(path);
    }
  }
  if (error) return fail("{}: {}", top.native(), error.message());
  std::ranges::sort(files);
  return files;
}

Result<std::vector<fs::path>> yaml_files(const fs::path& overrides, const fs::path& folder) {
  return files_under(overrides.empty() ? overrides : overrides / folder, {".yaml", ".yml"});
}

}  // namespace tripod::rules
