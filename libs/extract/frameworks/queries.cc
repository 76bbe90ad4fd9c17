#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "extract/frameworks/frameworks.h"
#include "extract/paging.h"

namespace tripod::extract {
namespace {

using Files = std::vector<const ScriptFile*>;

// The pages of scripts follow those of the Dalvik code, and are numbered from here.
constexpr std::uint32_t kFirstPage = 1 << 30;
constexpr std::uint32_t kPartsOnPage = 200;
constexpr std::size_t kLinesInPart = 3;

std::optional<std::uint32_t> number_in(std::string_view digits) {
  std::uint32_t number = 0;
  const bool is_hex = digits.starts_with("0x");
  const char* last = digits.data() + digits.size();
  const auto [end, error] =
      std::from_chars(digits.data() + (is_hex ? 2 : 0), last, number, is_hex ? 16 : 10);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

// For nothing, all of them; for #12 or label#12, that one; for @4096, the one that holds that byte
// of the file; and otherwise those with that label.
std::vector<std::uint32_t> parts_named(const scripts::Script& script, std::string_view name) {
  const std::size_t mark = name.rfind('#');
  const auto index =
      mark == std::string_view::npos ? std::nullopt : number_in(name.substr(mark + 1));
  if (index && *index < script.parts().size()) return {*index};
  const auto offset = name.starts_with('@') ? number_in(name.substr(1)) : std::nullopt;
  std::vector<std::uint32_t> found;
  for (std::uint32_t i = 0; const scripts::Part& part : script.parts()) {
    if (name.empty() || part.label == name || (offset && *offset - part.start < part.source.size()))
      found.push_back(i);
    ++i;
  }
  return found;
}

pb::Answer list(const ScriptFile& file, const std::vector<std::uint32_t>& parts,
                const pb::Query& query) {
  pb::Answer answer;
  std::size_t listed = 0;
  for (const std::uint32_t part : page(parts, query, answer, kPartsOnPage)) {
    if (listed >= scripts::kMaxLines) {
      answer.set_next(query.start() + answer.methods_size());
      break;
    }
    pb::MethodCode& code = *answer.add_methods();
    code.set_method(file.part_name(part));
    code.set_declaration(fmt::format("{}, part {} of 0 to {}", file.script->format(), part,
                                     file.script->parts().size() - 1));
    for (scripts::Line& line : file.script->parts()[part].list()) {
      pb::CodeLine& added = *code.add_lines();
      added.set_offset(line.offset);
      added.set_text(std::move(line.text));
    }
    listed += code.lines_size();
    if (std::cmp_greater_equal(code.lines_size(), scripts::kMaxLines))
      code.set_problem(fmt::format("a listing stops after {} lines", scripts::kMaxLines));
  }
  return answer;
}

// Goes through each file's strings and then its parts, from where the last page stopped.
class Search {
 public:
  Search(std::string_view text, std::uint32_t room, pb::Answer& answer)
      : text_(text), room_(room), answer_(answer) {}

  void run(const Files& files, std::size_t start) {
    std::size_t first = 0;
    for (const ScriptFile* file : files) {
      const auto& literals = file->script->literals();
      const std::size_t size = literals.size() + (text_.empty() ? 0 : file->script->parts().size());
      for (std::size_t i = std::max(start, first) - first; i < size; ++i) {
        const bool has_room = i < literals.size() ? add_literal(*file, literals[i])
                                                  : add_part(*file, i - literals.size());
        if (!has_room) return answer_.set_next(kFirstPage + first + i);
      }
      first += size;
    }
  }

 private:
  bool add_literal(const ScriptFile& file, const scripts::Literal& literal) {
    if (!text_.empty() && !holds(literal.text, text_)) return true;
    if (room_ == 0) return false;
    --room_;
    pb::StringInfo& info = *answer_.add_strings() = string_info(literal.text, literal.use_count);
    for (const scripts::Place place : literal.uses()) {
      pb::CodePoint& use = *info.add_uses();
      use.set_method(file.part_name(place.part));
      use.set_offset(place.offset);
    }
    return true;
  }

  bool add_part(const ScriptFile& file, std::uint32_t index) {
    const scripts::Part& part = file.script->parts()[index];
    const bool is_table =
        part.label == "strings" || part.label == "literals" || part.label == "names";
    if (!holds(part.source.empty() && !is_table ? part.label : part.source, text_)) return true;
    if (room_ == 0) return false;
    --room_;
    std::size_t cited = 0;
    for (scripts::Line& line : part.source.empty() ? scripts::Lines() : part.list()) {
      if (!holds(line.text, text_) || cited++ >= kLinesInPart) continue;
      pb::CodePoint& point = *answer_.add_points();
      point.set_method(file.part_name(index));
      point.set_offset(line.offset);
      point.set_code(std::move(line.text));
    }
    if (cited == 0) answer_.add_names(file.part_name(index));
    return true;
  }

  std::string_view text_;
  std::uint32_t room_;
  pb::Answer& answer_;
};

Files files_of(LoadedApp& app) {
  Files files;
  for (const Framework& framework : app.frameworks().found) {
    for (const ScriptFile& file : framework.scripts) files.push_back(&file);
  }
  return files;
}

Result<pb::Answer> search(LoadedApp& app, const pb::Query& query,
                          const std::function<Result<pb::Answer>()>& ask_app) {
  const bool is_of_one = query.kind() == pb::Query::strings && !query.subject().empty();
  pb::Answer answer;
  if (!is_of_one && query.start() < kFirstPage) answer = TRIPOD_TRY(ask_app());
  if (answer.next() != 0) return answer;
  Files files = files_of(app);
  if (is_of_one) {
    std::erase_if(files, [&](const ScriptFile* file) { return file->name != query.subject(); });
    if (files.empty()) {
      return fail("no script is named '{}'; the frameworks view lists them",
                  shorten(printable(query.subject()), 200));
    }
  }
  const std::uint32_t limit = query.limit() == 0 ? kPageItems : std::min(query.limit(), kPageItems);
  const std::uint32_t taken = answer.strings_size() + answer.names_size();
  Search(is_of_one ? "" : std::string_view(query.subject()), limit - std::min(limit, taken), answer)
      .run(files, std::max(query.start(), kFirstPage) - kFirstPage);
  return answer;
}

}  // namespace

Result<pb::Answer> answer_with_scripts(LoadedApp& app, const pb::Query& query,
                                       const std::function<Result<pb::Answer>()>& ask_app) {
  if (query.kind() == pb::Query::search || query.kind() == pb::Query::strings)
    return search(app, query, ask_app);
  if (query.kind() == pb::Query::frameworks) {
    pb::Answer answer;
    const auto uses =
        app.frameworks().found.empty() ? std::vector<CatalogueUse>() : find_catalogue_uses(app);
    for (pb::AppFramework& framework : describe_frameworks(app, uses))
      *answer.add_frameworks() = std::move(framework);
    return answer;
  }
  const std::string_view subject = query.subject();
  const auto is_named = [&](std::string_view name) {
    return subject.starts_with(name) && (subject == name || subject[name.size()] == '!');
  };
  // Only a subject that starts with a file's name is worth reading the scripts for.
  if (query.kind() != pb::Query::method || subject.find(";->") != std::string_view::npos ||
      std::ranges::none_of(app.files(), is_named, &pb::FileEntry::name))
    return ask_app();
  for (const ScriptFile* file : files_of(app)) {
    if (!is_named(file->name)) continue;
    const auto parts =
        parts_named(*file->script, subject.substr(std::min(file->name.size() + 1, subject.size())));
    if (!parts.empty()) return list(*file, parts, query);
    if (subject == file->name)
      return fail("it has no part that can be read: {}",
                  file->script->problem().empty() ? "it is empty" : file->script->problem());
  }
  return ask_app();
}

}  // namespace tripod::extract
