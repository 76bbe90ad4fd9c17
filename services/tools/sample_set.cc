#include "tools/sample_set.h"

#include <map>

#include "base/buffer.h"
#include "base/hash.h"
#include "client/inputs.h"
#include "client/output.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;

class Files {
 public:
  Result<> add(const client::Input& input) {
    std::error_code unreadable;
    if (input.error.empty() && !fs::is_regular_file(input.path, unreadable)) {
      return fail("{} is not a file or a directory", input.path);
    }
    const auto content = client::open_input(input).and_then(
        [](const UniqueFd& file) { return Buffer::map(file.get()); });
    if (!content) return fail("{}: {}", input.path, content.error().message);
    const std::string hash = sha256(content->bytes());
    paths_.emplace(hash, input.path);
    const fs::path whole = fs::absolute(input.path, unreadable).lexically_normal();
    by_name_[whole.filename()].emplace(whole, hash);
    return {};
  }

  // Empty if there is no such file.
  Result<std::string> hash_of(const Label& label) const {
    if (!label.sha256.empty()) return label.sha256;
    const fs::path name = fs::path(label.file).lexically_normal();
    const auto alike = by_name_.find(name.filename());
    if (alike == by_name_.end()) return "";
    std::error_code unreadable;
    const auto beside =
        alike->second.find(fs::absolute(label.folder / name, unreadable).lexically_normal());
    if (beside != alike->second.end()) return beside->second;
    Names hashes;
    for (const auto& [path, hash] : alike->second) {
      if (path.ends_with('/' + name.native())) hashes.insert(hash);
    }
    if (hashes.size() > 1)
      return fail("several files are named {}; label it by its sha256", label.file);
    return hashes.empty() ? "" : *hashes.begin();
  }

  std::string path_of(const std::string& hash) const {
    const auto found = paths_.find(hash);
    return found != paths_.end() ? found->second : "";
  }

  std::size_t size() const { return paths_.size(); }

 private:
  std::map<std::string, std::string> paths_;  // By hash.
  // The hash of each absolute path, by its last part.
  std::map<std::string, std::map<std::string, std::string>> by_name_;
};

}  // namespace

Result<std::vector<LabelledSample>> find_samples(std::vector<Label> labels,
                                                 const std::vector<std::string>& paths,
                                                 const fs::path& data_dir) {
  std::vector<client::Input> inputs = client::find_inputs(paths, data_dir);
  for (const Label& label : labels) {
    if (paths.empty() && !label.file.empty()) inputs.push_back({label.folder / label.file, false});
  }
  Files files;
  for (const client::Input& input : inputs) {
    const Result<> added = files.add(input);
    if (!added && input.named) return tl::unexpected(added.error());
    if (!added) client::Output::note(added.error().message);
  }

  std::map<std::string, LabelledSample> unique;
  std::size_t found = 0;
  for (Label& label : labels) {
    label.sha256 = TRIPOD_TRY(files.hash_of(label));
    const std::string key = label.sha256.empty() ? label.file : label.sha256;
    const auto [kept, is_new] =
        unique.try_emplace(key, LabelledSample{label, files.path_of(label.sha256)});
    if (kept->second.label.malware != label.malware) {
      return fail("{} is labelled both as malware and as benign",
                  label.file.empty() ? key : label.file);
    }
    if (is_new && !kept->second.path.empty()) ++found;
  }
  if (found == 0)
    return fail("no labelled sample was found; name the folder that holds them, unpacked");
  if (files.size() > found) {
    client::Output::note(fmt::format("files with no label, passed over: {}", files.size() - found));
  }
  std::vector<LabelledSample> samples;
  samples.reserve(unique.size());
  for (auto& [key, sample] : unique) samples.push_back(std::move(sample));
  return samples;
}

}  // namespace tripod::tools
