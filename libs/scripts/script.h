// A file of logic that is not Dalvik code, as its strings and as parts that can be read one by one.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "program/id_table.h"

namespace tripod::scripts {

// In a function, `offset` counts bytes of its code. Elsewhere it counts those of the file.
struct Place {
  std::uint32_t part = 0;
  std::uint32_t offset = 0;
};

enum class Role : std::uint8_t { kValue, kName };

// One distinct string.
struct Literal {
  static constexpr std::uint32_t kKeptUses = 3;

  std::string_view text;    // Raw, and so for to_utf8.
  Role role = Role::kName;  // kValue if any use takes it as one.
  std::uint32_t use_count = 0;
  std::array<Place, kKeptUses> places;

  // The first few. Those outside a library come first.
  std::span<const Place> uses() const { return {places.data(), std::min(use_count, kKeptUses)}; }
  // A URL is no less one for being the key of an object.
  bool may_be_data() const {
    return use_count > 0 && (role == Role::kValue || text.find("://") != std::string_view::npos);
  }
};

struct Line {
  std::uint32_t offset = 0;
  std::string text;  // Valid UTF-8, on one line.
};
using Lines = std::vector<Line>;

// A listing stops here.
inline constexpr std::size_t kMaxLines = 50'000;

// A function, a stretch of source text, or a stretch of a table of strings.
struct Part {
  std::string label;
  bool library = false;  // It lies in a file of the language's or the framework's own.
  std::function<Lines()> list;
  // For source text: that text, and where it starts.
  std::string_view source;
  std::uint32_t start = 0;
};

// Readers fill it. What they add is bounded by the size of the file, however its tables overlap;
// past that bound it is left out, and problem() says so.
class Script {
 public:
  using Id = std::uint32_t;
  static constexpr Id kNone = program::IdTable::kAbsent;

  explicit Script(Buffer content);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  Bytes bytes() const { return content_.bytes(); }
  const std::string& format() const { return format_; }
  // Why not all of its strings were read.
  const std::string& problem() const { return problem_; }
  const std::set<std::string>& packages() const { return packages_; }
  const std::vector<Part>& parts() const { return parts_; }
  const std::vector<Literal>& literals() const { return literals_; }
  const Literal* find(std::string_view text) const;
  // The bytes of its source text that are a program, and not markup.
  std::uint64_t code_size() const { return code_size_; }
  // About how much memory it holds, beside its file.
  std::uint64_t footprint() const;

  void set_format(std::string format) { format_ = std::move(format); }
  // The first one stays.
  void set_problem(std::string_view problem);
  void add_package(std::string_view name);
  void add_code_size(std::uint64_t size) { code_size_ += size; }
  // These live as long as the Script. Unpacked bytes raise its bound.
  std::string_view keep(std::string text);
  Bytes keep(Buffer unpacked);

  // Takes `steps`, which are bytes or instructions, from the bound. False once that is spent.
  bool spend(std::uint64_t steps);
  // Its index, or kNone past the bound.
  std::uint32_t add_part(Part part);
  // `text` must live as long as the Script. kNone past the bound.
  Id intern(std::string_view text);
  // Does nothing for kNone, as `id` or as the part.
  void use(Id id, Place place, Role role);
  // For a string of which only the table that holds it is known. `table` must be a literal.
  void add_row(std::string_view table, Id id, std::uint32_t offset, Role role);

 private:
  struct Row {
    Id id;
    std::uint32_t offset;
  };

  Buffer content_;
  std::string format_;
  std::string problem_;
  std::set<std::string> packages_;
  std::vector<Part> parts_;
  std::vector<Literal> literals_;
  program::IdTable ids_;
  std::deque<std::string> kept_;
  std::vector<Buffer> unpacked_;
  std::deque<std::vector<Row>> tables_;
  std::uint32_t last_table_ = kNone;
  std::uint64_t steps_left_;
  std::uint64_t code_size_ = 0;
  std::uint64_t kept_bytes_ = 0;
};

// How every listing shows a string.
std::string quote(std::string_view text);

// As to_utf8 reads it. `width` is 1 for Latin-1 and 2 for UTF-16.
std::string from_units(Bytes units, std::size_t width);

}  // namespace tripod::scripts
