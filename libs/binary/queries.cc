#include "binary/queries.h"

#include <algorithm>
#include <charconv>

#include "base/lower_case.h"
#include "base/text.h"
#include "binary/describe.h"
#include "binary/facts.h"
#include "extract/paging.h"

namespace tripod::binary {
namespace {

using extract::kPageItems;

constexpr std::size_t kPageCodeBytes = 256 << 10;
constexpr std::size_t kLeastStringLength = 4;
constexpr std::size_t kListedUses = 3;
constexpr std::size_t kCountedUses = 1000;

// The number in 0x1139, sub_1139, data_1139 or name@0x1139.
std::optional<Address> address_in(std::string_view subject) {
  if (const auto at = subject.rfind("@0x"); at != subject.npos) subject.remove_prefix(at + 1);
  for (const std::string_view prefix : {"0x", "sub_", "data_"}) {
    Address address = 0;
    if (!subject.starts_with(prefix)) continue;
    const auto [end, error] =
        std::from_chars(subject.begin() + prefix.size(), subject.end(), address, 16);
    if (error == std::errc() && end == subject.end()) return address;
  }
  return std::nullopt;
}

class Responder {
 public:
  Responder(LoadedBinary& binary, const pb::Query& query)
      : binary_(binary), query_(query), subject_(query.subject()), citations_(binary) {
    if (subject_.starts_with(binary.prefix())) subject_.remove_prefix(binary.prefix().size());
  }

  Result<pb::Answer> respond() && {
    TRIPOD_TRY(fill());
    return std::move(answer_);
  }

 private:
  Result<> fill() {
    switch (query_.kind()) {
      case pb::Query::manifest:
      case pb::Query::binaries:
        *answer_.add_binaries() =
            describe(binary_, query_.kind() == pb::Query::manifest ? kListedSymbols : kAllSymbols);
        return add_gaps(answer_.binaries(0));
      case pb::Query::index:
        *answer_.mutable_stats() = count_code(binary_);
        return add_gaps(describe(binary_, 0));
      case pb::Query::method:
        return list_named();
      case pb::Query::code:
        return list(all_functions());
      case pb::Query::classes:
        for (const auto all = all_functions(); const FunctionId function : page(all))
          answer_.add_names(binary_.name(function));
        return {};
      case pb::Query::callers:
      case pb::Query::field_uses:
        return callers();
      case pb::Query::callees:
        return callees();
      case pb::Query::search:
      case pb::Query::strings:
        return search();
      case pb::Query::leaks:
        return leaks();
      case pb::Query::files:
      case pb::Query::file:
        return sections();
      case pb::Query::image:
        answer_.set_content(std::string(as_text(page(binary_.image().file, extract::kPageBytes))));
        return {};
      default:
        return fail("native code has no classes; ask for a function, or search");
    }
  }

  template <class Items>
  std::span<const typename Items::value_type> page(const Items& all,
                                                   std::uint32_t most = kPageItems) {
    return extract::page(all, query_, answer_, most);
  }

  Result<> add_gaps(const pb::Binary& described) {
    Notes notes;
    note_gaps(binary_, described, notes);
    extract::add_notes(notes, answer_);
    return {};
  }

  Result<> nothing_named() const {
    return fail("no function is named '{}'; search for a part of its name",
                shorten(printable(subject_), 200));
  }

  bool is_named(std::string_view symbol) const {
    return !subject_.empty() && (symbol == subject_ || native::api_name(symbol) == subject_);
  }

  std::vector<FunctionId> all_functions() {
    std::vector<FunctionId> all;
    for (FunctionId function = 0; function < binary_.code().size(); ++function) {
      if (!binary_.code().is_stub(function)) all.push_back(function);
    }
    return all;
  }

  std::vector<FunctionId> named_functions() {
    const native::CodeMap& code = binary_.code();
    std::set<FunctionId> found;
    if (const auto address = address_in(subject_)) {
      if (!subject_.starts_with("data_")) found.insert(code.holding(*address));
    } else {
      for (const auto* symbols : {&binary_.image().exports, &binary_.image().symbols}) {
        for (const native::Symbol& symbol : *symbols) {
          if (is_named(symbol.name)) found.insert(code.starting_at(symbol.address));
        }
      }
    }
    found.erase(kNoFunction);
    return {found.begin(), found.end()};
  }

  bool is_named(const native::Import& import) {
    return is_named(import.name) || is_named(binary_.tracer().api_of(import));
  }

  bool names_import() {
    return std::ranges::any_of(binary_.image().imports,
                               [&](const auto& import) { return is_named(import); });
  }

  Result<> list_named() {
    if (const auto functions = named_functions(); !functions.empty()) return list(functions);
    const auto address = address_in(subject_);
    if (const auto text = address ? native::text_at(binary_.image(), *address) : std::nullopt) {
      *answer_.add_methods() = list_text(binary_, *text);
      return {};
    }
    if (!names_import()) return nothing_named();
    return fail("{} is imported, so the file has no code for it; ask for its callers",
                printable(subject_));
  }

  Result<> list(const std::vector<FunctionId>& all) {
    std::size_t bytes = 0;
    for (const FunctionId function : page(all)) {
      if (bytes > kPageCodeBytes) {
        answer_.set_next(query_.start() + answer_.methods_size());
        break;
      }
      bytes += binary_.code().body(function).size;
      *answer_.add_methods() = list_function(binary_, function);
    }
    return {};
  }

  Result<> cite_all(std::vector<ApiUse> uses) {
    std::ranges::stable_sort(uses, {}, &ApiUse::at);
    uses.erase(std::ranges::unique(uses, {}, &ApiUse::at).begin(), uses.end());
    for (const ApiUse& use : page(uses)) {
      if (auto cited = citations_.cite(use.at, use.api))
        *answer_.add_points() = std::move(cited->point);
    }
    return {};
  }

  Result<> callers() {
    const std::vector<FunctionId> functions = named_functions();
    const auto address = address_in(subject_);
    std::vector<ApiUse> uses;
    for (const FunctionId function : functions) {
      for (const auto& call : binary_.graph().calls_to(function))
        uses.push_back({{call.from, call.address}});
    }
    for (const auto& use : binary_.graph().import_uses()) {
      if (is_named(*use.import)) uses.push_back({use.at, binary_.tracer().api_of(*use.import)});
    }
    for (const ApiUse& use : binary_.api_uses()) {
      if (use.api == subject_) uses.push_back(use);
    }
    for (const native::Reference& reference : binary_.code().references()) {
      if (functions.empty() && address == reference.to)
        uses.push_back({{binary_.code().holding(reference.from), reference.from}});
    }
    if (uses.empty() && functions.empty() && !address && !names_import()) return nothing_named();
    return cite_all(std::move(uses));
  }

  Result<> callees() {
    const std::vector<FunctionId> functions = named_functions();
    if (functions.empty()) return nothing_named();
    std::vector<ApiUse> uses;
    for (const FunctionId function : functions) {
      for (const native::Reference& reference : binary_.code().references(function)) {
        const native::Target target = binary_.code().target(reference);
        if (target.import != nullptr) {
          uses.push_back({{function, reference.from}, binary_.tracer().api_of(*target.import)});
        } else if (target.function != kNoFunction && target.function != function) {
          uses.push_back({{function, reference.from}});
        }
      }
    }
    return cite_all(std::move(uses));
  }

  // Strings, and then the names of imports and functions.
  Result<> search() {
    const bool everything = query_.kind() == pb::Query::strings;
    if (!everything && subject_.empty()) return fail("a search needs some text");
    const std::string wanted = everything ? "" : lower_case(subject_);
    const auto holds = [&](std::string_view text) {
      return everything || lower_case(text).find(wanted) != text.npos;
    };
    std::vector<TellingText> texts;
    std::size_t position = 0;
    const std::uint32_t most =
        query_.limit() == 0 ? 10 * kPageItems : std::min(query_.limit(), kPageItems);
    const auto is_on_page = [&] { return position++ - query_.start() < most; };
    native::each_text(binary_.image(), kLeastStringLength, [&](const native::Text& text) {
      if (holds(text.value) && is_on_page())
        texts.push_back({.text = text, .end = text.address + text.size});
    });
    for (const native::Import& import : binary_.image().imports) {
      const std::string_view api = binary_.tracer().api_of(import);
      if (!everything && holds(api) && is_on_page())
        answer_.add_names(binary_.prefix() + printable(api));
    }
    for (FunctionId function = 0; !everything && function < binary_.code().size(); ++function) {
      if (holds(binary_.code().symbol(function)) && is_on_page())
        answer_.add_names(binary_.name(function));
    }
    if (position > std::size_t{query_.start()} + most) answer_.set_next(query_.start() + most);
    binary_.find_uses(texts, kCountedUses);
    for (const TellingText& found : texts) {
      pb::StringInfo& info = *answer_.add_strings();
      info.set_value(found.text.value);
      info.set_use_count(found.uses.size());
      for (const Point use : std::span(found.uses).first(std::min(found.uses.size(), kListedUses)))
        *info.add_uses() = citations_.locate(use);
      if (found.uses.empty()) (*info.add_uses() = citations_.cite(found.text)).clear_code();
    }
    return {};
  }

  Result<> leaks() {
    Routes routes(binary_);
    routes.add_own_entries();
    Notes notes;
    for (pb::Flow& flow : find_flows(binary_, citations_, routes, notes)) {
      if (flow.to() == "network.send") *answer_.add_leaks() = std::move(flow);
    }
    extract::add_notes(notes, answer_);
    return add_gaps(describe(binary_, 0));
  }

  Result<> sections() {
    const auto& all = binary_.image().sections;
    if (query_.kind() == pb::Query::files) {
      for (const native::Region& section : page(all)) {
        pb::FileEntry& file = *answer_.add_files();
        file.set_name(to_utf8(section.name));
        file.set_size(section.content.size());
        file.set_type(section.executable ? "code" : "data");
      }
      return {};
    }
    const auto found = std::ranges::find(all, subject_, &native::Region::name);
    if (found == all.end())
      return fail("it has no section named {}", shorten(printable(subject_), 200));
    answer_.set_content(std::string(as_text(page(found->content, extract::kPageBytes))));
    return {};
  }

  LoadedBinary& binary_;
  const pb::Query& query_;
  std::string_view subject_;
  Citations citations_;
  pb::Answer answer_;
};

}  // namespace

Result<pb::Answer> answer_query(LoadedBinary& binary, const pb::Query& query) {
  return Responder(binary, query).respond();
}

}  // namespace tripod::binary
