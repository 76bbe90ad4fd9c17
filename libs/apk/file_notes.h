// Notes about one file.
#pragma once

#include <string>

#include "base/notes.h"

namespace tripod::apk {

// Saves a parser from naming its file at every turn. The Notes must outlive it.
class FileNotes {
 public:
  FileNotes(Notes& notes, std::string file) : notes_(&notes), file_(std::move(file)) {}

  void quirk(std::string_view id, std::string_view detail, pb::View view = pb::device) const {
    notes_->quirk(id, file_, detail, view);
  }
  void tampering(std::string_view id, std::string_view detail, pb::View view = pb::device) const {
    notes_->tampering(id, file_, detail, view);
  }
  void gap(std::string_view kind, std::string_view reason) const {
    notes_->gap(kind, file_, reason);
  }
  void major_gap(std::string_view kind, std::string_view reason) const {
    notes_->major_gap(kind, file_, reason);
  }

 private:
  Notes* notes_;
  std::string file_;
};

}  // namespace tripod::apk
