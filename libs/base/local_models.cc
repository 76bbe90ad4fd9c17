#include "base/local_models.h"

#include "base/text.h"

namespace tripod {

namespace fs = std::filesystem;

std::string chosen_model(const fs::path& folder) {
  std::error_code no_link;
  return to_utf8(fs::read_symlink(folder / kChosenLink, no_link).stem().native());
}

Result<fs::path> find_model(const fs::path& folder, const std::string& name) {
  if (name.empty()) return fail("there is no local model yet; 'tripod model pull' fetches one");
  if (name.find('/') != std::string::npos) {
    return fail("'{0}' is no local model's name; to run a file, first 'tripod model use {0}'",
                printable(name));
  }
  fs::path file = folder / (name + std::string(kModelSuffix));
  std::error_code unreadable;
  if (fs::is_regular_file(file, unreadable)) return file;
  return fail("there is no local model '{}' in {}; see 'tripod model list'", printable(name),
              printable(folder.native()));
}

}  // namespace tripod
