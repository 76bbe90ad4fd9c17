// Notes about one file.
#pragma once

#include <map>
#include <string>

#include "base/notes.h"

namespace tripod::apk {

// Saves a parser from naming its file at every turn, and stops counting an oddity that the file
// repeats without end. The Notes must outlive it, and ids and kinds must be literals.
class FileNotes {
 public:
  FileNotes(Notes& notes, std::string file) : notes_(&notes), file_(std::move(file)) {}

  void quirk(std::string_view id, std::string_view detail, pb::View view = pb::device) const {
    if (admit(id, false)) notes_->quirk(id, file_, detail, view);
  }
  void tampering(std::string_view id, std::string_view detail, pb::View view = pb::device) const {
    if (admit(id, true)) notes_->tampering(id, file_, detail, view);
  }
  void gap(std::string_view kind, std::string_view reason) const {
    if (admit(kind, false)) notes_->gap(kind, file_, reason);
  }
  void major_gap(std::string_view kind, std::string_view reason) const {
    if (admit(kind, true)) notes_->major_gap(kind, file_, reason);
  }

 private:
  static constexpr std::size_t kMaxRepeats = 1000;

  bool admit(std::string_view id, bool grave) const {
    return ++counts_[{id, grave}] <= kMaxRepeats;
  }

  Notes* notes_;
  std::string file_;
  mutable std::map<std::pair<std::string_view, bool>, std::size_t> counts_;
};

}  // namespace tripod::apk
