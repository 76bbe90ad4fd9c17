// Looks for names and text in a sample, and in the apps inside it, through Queries.
#pragma once

#include <map>
#include <optional>

#include "proto/bundle.pb.h"
#include "verdict/verifier.h"

namespace tripod::audit {

// An Error means that no extractor answered.
class Finder {
 public:
  // Both must outlive it.
  Finder(const pb::Bundle& bundle, const verdict::Ask& ask);

  const pb::Bundle& bundle() const { return bundle_; }
  const verdict::Ask& ask() const { return ask_; }

  // Whether `method` is in the app's own package. A report seldom means a library's.
  bool is_own(std::string_view method) const { return method.starts_with(own_prefix_); }

  struct Found {
    std::string origin;
    pb::Answer answer;
  };
  // From the first part of the sample that knows `subject`. Null if none does. Its own code
  // comes first.
  Result<const Found*> first(pb::Query::Kind kind, const std::string& subject);

  struct Place {
    std::string where;  // "in assets/a.js"
    std::optional<pb::Evidence> use;
  };
  // In the code's strings, decoded ones too, and failing that in any file. Case is ignored. With
  // `is_word`, as for a host, it may not be a part of a longer name.
  Result<std::optional<Place>> find_text(const std::string& text, bool is_word = false);
  // Only in the files' bytes.
  Result<std::optional<Place>> find_bytes(const std::string& text, bool is_word = false);
  // The entry with this name, or whose name ends with it after a slash.
  Result<std::optional<std::string>> find_file(const std::string& name);

  // Why something that was not found may be there all the same. Empty if it cannot.
  std::string blind_spot() const;

 private:
  struct File {
    std::string name;
    std::string content;  // In lower case.
  };

  Result<> load_files();
  Result<> load_file(const std::string& origin, const pb::FileEntry& entry);

  const pb::Bundle& bundle_;
  const verdict::Ask& ask_;
  std::string own_prefix_;
  std::map<std::pair<int, std::string>, std::optional<Found>> answers_;
  std::optional<std::vector<File>> files_;
  std::uint64_t loaded_bytes_ = 0;
  bool has_all_files_ = true;
};

// `point` of the part `origin`, as a citation.
pb::Evidence evidence_of(const pb::CodePoint& point, const std::string& origin);

}  // namespace tripod::audit
