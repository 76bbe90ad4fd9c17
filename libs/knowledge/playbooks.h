// A team's notes on how to read a kind of code, of which an Explorer is shown the part that fits.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::knowledge {

// Where `tripod knowledge add` keeps them.
inline std::filesystem::path playbooks_path(const std::filesystem::path& data_dir) {
  return data_dir / "knowledge" / "playbooks";
}

// What stands under one heading, or a part of it.
struct Passage {
  enum class Source { kBuiltIn, kOverrides, kAdded };

  std::string playbook;  // Its file's name, without the ending.
  Source source = Source::kBuiltIn;
  std::string text;  // With its headings.
  std::string headings;
};

// The file as UTF-8 text with plain line ends. An Error if it is not text, is empty or is too
// large.
Result<std::string> read_playbook(const std::filesystem::path& file);

// Whether the name ends in .md or .txt, and does not start with a dot.
bool is_playbook(const std::filesystem::path& file);

// The playbooks in `folder` and below, sorted. None if there is no such folder.
Result<std::vector<std::filesystem::path>> playbooks_in(const std::filesystem::path& folder);

// Immutable, so threads may share it.
class Playbooks {
 public:
  // The built-in ones, those in `overrides`/playbooks, and those added to `data_dir`. A later one
  // replaces an earlier one of its name.
  static Result<Playbooks> load(const std::filesystem::path& overrides = {},
                                const std::filesystem::path& data_dir = {});

  // By BM25: the team's best passage, and the best that is built in. Either may be missing, since a
  // passage must share more than one word with `query`, and a built-in one's heading with `gist`.
  std::vector<const Passage*> search(std::string_view query, std::string_view gist) const;
  std::vector<const Passage*> search(std::string_view query) const { return search(query, query); }

  const std::vector<Passage>& passages() const { return passages_; }

 private:
  std::vector<Passage> passages_;
  std::map<std::string, std::map<std::size_t, float>> weights_;  // By term and passage.
};

}  // namespace tripod::knowledge
