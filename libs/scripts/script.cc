#include "scripts/script.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace tripod::scripts {
namespace {

// Real files need under three.
constexpr std::uint64_t kStepsForByte = 8;
constexpr std::uint64_t kFreeSteps = 1 << 16;
constexpr std::size_t kMaxLiterals = 2'000'000;
constexpr std::size_t kMaxParts = 1'000'000;
constexpr std::size_t kMaxPackages = 500;
constexpr std::size_t kMaxLabelBytes = 120;
constexpr std::size_t kMaxQuoteBytes = 200;
constexpr std::size_t kRowsInPart = 100;

std::string bounded(std::string_view raw, std::size_t most) {
  return shorten(printable(raw.substr(0, most + 4)), most);
}

}  // namespace

Script::Script(Buffer content)
    : content_(std::move(content)), steps_left_(kFreeSteps + (kStepsForByte * content_.size())) {}

const Literal* Script::find(std::string_view text) const {
  const Id id = ids_.find(program::IdTable::hash(text),
                          [&](Id known) { return literals_[known].text == text; });
  return id == kNone ? nullptr : &literals_[id];
}

void Script::set_problem(std::string_view problem) {
  if (problem_.empty()) problem_ = problem;
}

void Script::add_package(std::string_view name) {
  if (!name.empty() && packages_.size() < kMaxPackages)
    packages_.insert(bounded(name, kMaxLabelBytes));
}

std::uint64_t Script::footprint() const {
  // Vectors grow by doubling.
  return kept_bytes_ + (2 * sizeof(Literal) * literals_.size()) +
         (2 * sizeof(Part) * parts_.size());
}

std::string_view Script::keep(std::string text) {
  kept_bytes_ += sizeof(std::string) + text.size();
  return kept_.emplace_back(std::move(text));
}

Bytes Script::keep(Buffer unpacked) {
  kept_bytes_ += unpacked.size();
  steps_left_ += kStepsForByte * unpacked.size();
  return unpacked_.emplace_back(std::move(unpacked)).bytes();
}

bool Script::spend(std::uint64_t steps) {
  if (steps < steps_left_) {
    steps_left_ -= steps;
    return true;
  }
  steps_left_ = 0;
  set_problem("its tables overlap, and describe more than the file can hold");
  return false;
}

std::uint32_t Script::add_part(Part part) {
  if (parts_.size() == kMaxParts) {
    set_problem("it has more than 1,000,000 parts");
    return kNone;
  }
  part.label = bounded(part.label, kMaxLabelBytes);
  parts_.push_back(std::move(part));
  return parts_.size() - 1;
}

Script::Id Script::intern(std::string_view text) {
  if (!spend(text.size())) return kNone;
  if (literals_.size() == kMaxLiterals) {
    set_problem("it has more than 2,000,000 strings");
    return kNone;
  }
  const Id id = ids_.intern(program::IdTable::hash(text), literals_.size(),
                            [&](Id known) { return literals_[known].text == text; });
  if (id == literals_.size()) literals_.push_back({text});
  return id;
}

void Script::use(Id id, Place place, Role role) {
  if (id == kNone || place.part == kNone) return;
  Literal& literal = literals_[id];
  literal.role = std::min(literal.role, role);
  if (literal.use_count > 0 && parts_[literal.places[0].part].library &&
      !parts_[place.part].library) {
    std::swap(literal.places[0], place);
  }
  if (literal.use_count < Literal::kKeptUses) literal.places[literal.use_count] = place;
  ++literal.use_count;
}

void Script::add_row(std::string_view table, Id id, std::uint32_t offset, Role role) {
  if (id == kNone || literals_[id].use_count > 0) return;
  if (last_table_ == kNone || parts_[last_table_].label != table ||
      tables_.back().size() == kRowsInPart) {
    if (parts_.size() < kMaxParts) tables_.emplace_back();
    const auto list = [this, index = tables_.size() - 1] {
      Lines lines;
      for (const Row row : tables_[index])
        lines.push_back({row.offset, quote(literals_[row.id].text)});
      return lines;
    };
    last_table_ = add_part({.label = std::string(table), .list = list});
    if (last_table_ == kNone) return;
  }
  tables_.back().push_back({id, offset});
  use(id, {last_table_, offset}, role);
}

std::string quote(std::string_view text) { return '"' + bounded(text, kMaxQuoteBytes) + '"'; }

std::string from_units(Bytes units, std::size_t width) {
  std::string text;
  for (std::size_t at = 0; at + width <= units.size(); at += width)
    append_unit(text, units[at] | (width == 2 ? units[at + 1] << 8 : 0));
  return text;
}

}  // namespace tripod::scripts
