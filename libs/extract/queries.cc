#include "extract/queries.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "extract/citations.h"
#include "extract/frameworks/frameworks.h"
#include "extract/subjects.h"
#include "program/authorship.h"

namespace tripod::extract {
namespace {

using program::MethodId;
using program::Site;

constexpr std::size_t kPageCodeUnits = 1 << 18;
constexpr std::size_t kListedUses = 3;
constexpr int kMaxMembers = 2000;

class Responder {
 public:
  Responder(LoadedApp& app, const pb::Query& query) : app_(app), query_(query), citations_(app) {}

  Result<pb::Answer> respond() && {
    const pb::Query::Kind kind = query_.kind();
    if (kind != pb::Query::manifest && kind != pb::Query::file && kind != pb::Query::files) {
      app_.program();
      if (!app_.code_error().empty()) return fail("{}", app_.code_error());
    }
    TRIPOD_TRY(fill());
    if (kind == pb::Query::manifest || kind == pb::Query::index || kind == pb::Query::files ||
        kind == pb::Query::leaks) {
      if (query_.start() == 0) add_notes(app_.notes(), answer_);
    }
    return std::move(answer_);
  }

 private:
  Result<> fill() {
    switch (query_.kind()) {
      case pb::Query::manifest:
        *answer_.mutable_app() = app_.package().app();
        for (pb::Signer& signer : app_.package().signers())
          *answer_.add_signers() = std::move(signer);
        return {};
      case pb::Query::index:
        *answer_.mutable_stats() = app_.stats();
        return {};
      case pb::Query::method:
        return list(TRIPOD_TRY(defined_methods()));
      case pb::Query::code:
        return list(methods_of(app_.program().classes()));
      case pb::Query::class_info:
        return describe_classes();
      case pb::Query::classes:
        return name_classes();
      case pb::Query::callers:
        return callers();
      case pb::Query::callees:
        return callees();
      case pb::Query::field_uses:
        return field_uses();
      case pb::Query::search:
      case pb::Query::strings:
        return search();
      case pb::Query::leaks:
        answer_.mutable_leaks()->Assign(app_.leaks().begin(), app_.leaks().end());
        return {};
      case pb::Query::binaries:
        return {};
      case pb::Query::file:
        return read_file();
      case pb::Query::files:
        for (const auto files = app_.package().files();
             const pb::FileEntry& file : page(files, 10 * kPageItems)) {
          *answer_.add_files() = file;
        }
        return {};
      default:
        return fail("the query is of no known kind");
    }
  }

  template <class Items>
  std::span<const typename Items::value_type> page(const Items& all,
                                                   std::uint32_t most = kPageItems) {
    return extract::page(all, query_, answer_, most);
  }

  Result<> nothing_named(std::string_view what) const {
    return fail("no {} is named '{}'; search for a part of its name", what,
                shorten(printable(query_.subject()), 200));
  }

  static std::vector<MethodId> methods_of(std::span<const program::Class> classes) {
    std::vector<MethodId> methods;
    for (const program::Class& defined : classes) {
      for (const dex::DefinedMethod& method : defined.methods) methods.push_back({method.index});
    }
    return methods;
  }

  std::vector<const program::Class*> named_classes() {
    std::vector<const program::Class*> classes;
    for (const program::TypeId type : find_types(app_.program(), query_.subject())) {
      if (const program::Class* defined = app_.program().find_class(type))
        classes.push_back(defined);
    }
    return classes;
  }

  Result<std::vector<MethodId>> defined_methods() {
    std::vector<MethodId> methods;
    const std::vector<MethodId> named = find_methods(app_.program(), query_.subject());
    for (MethodId method : named) {
      if (app_.program().definition(method) == nullptr) method = app_.hierarchy().resolve(method);
      if (method) methods.push_back(method);
    }
    // The name of a class stands for all its methods.
    for (const program::Class* defined :
         methods.empty() ? named_classes() : std::vector<const program::Class*>()) {
      std::ranges::copy(methods_of({defined, 1}), std::back_inserter(methods));
    }
    if (methods.empty() && !named.empty()) {
      return fail("{} is the platform's, so the app has no code for it; ask for its callers",
                  printable(app_.program().method_name(named[0])));
    }
    if (methods.empty()) TRIPOD_TRY(nothing_named("method"));
    std::ranges::sort(methods);
    methods.erase(std::unique(methods.begin(), methods.end()), methods.end());
    return methods;
  }

  Result<> list(const std::vector<MethodId>& all) {
    std::span<const MethodId> methods = page(all, 4 * kPageItems);
    std::size_t units = 0;
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (units > kPageCodeUnits) {
        methods = methods.first(i);
        answer_.set_next(query_.start() + i);
        break;
      }
      if (const auto body = app_.program().body(methods[i])) units += body->code.units();
      answer_.add_methods();
    }
    app_.decoded();
    parallel_for(methods.size(), [&](std::size_t i) {
      *answer_.mutable_methods(static_cast<int>(i)) = app_.list(methods[i]);
    });
    return {};
  }

  Result<> name_classes() {
    const program::Program& program = app_.program();
    std::vector<bool> authored(program.type_count());
    for (const program::Class* written :
         program::authored_classes(app_.hierarchy(), app_.ownership(), app_.package().app())) {
      authored[written->type.value] = true;
    }
    std::vector<std::tuple<bool, bool, std::string_view, program::TypeId>> ranked;
    for (const program::Class& defined : program.classes()) {
      const program::TypeId type = defined.type;
      // R8 defines stubs of the platform's newer classes.
      const bool borrowed = app_.ownership().is_library(type) || app_.hierarchy().is_platform(type);
      ranked.emplace_back(borrowed, !authored[type.value], program.descriptor(type), type);
    }
    const auto shown = page(ranked);
    const auto end = ranked.begin() + (shown.data() - ranked.data()) + std::ssize(shown);
    std::ranges::nth_element(ranked, end);
    std::ranges::sort(ranked.begin(), end);
    for (const auto& entry : shown) answer_.add_names(program.type_name(std::get<3>(entry)));
    return {};
  }

  Result<> describe_classes() {
    const program::Program& program = app_.program();
    const std::vector<const program::Class*> classes = named_classes();
    if (classes.empty()) return nothing_named("class of the app");
    for (const program::Class* defined : page(classes, 20)) {
      pb::ClassInfo& info = *answer_.add_classes();
      info.set_name(program.type_name(defined->type));
      info.set_file(to_utf8(defined->dex->file.name()));
      if (defined->superclass) info.set_superclass(program.type_name(defined->superclass));
      for (const program::TypeId type : defined->interfaces) {
        if (info.interfaces_size() < kMaxMembers) info.add_interfaces(program.type_name(type));
      }
      for (const dex::DefinedField& field : defined->fields) {
        if (info.fields_size() < kMaxMembers) info.add_fields(program.field_name({field.index}));
      }
      for (const dex::DefinedMethod& method : defined->methods) {
        if (info.methods_size() < kMaxMembers)
          info.add_methods(program.method_name({method.index}));
      }
    }
    return {};
  }

  // The app's own code comes first.
  Result<> cite_all(std::vector<Site> sites) {
    const auto key = [&](Site site) {
      return std::tuple(app_.ownership().is_library(site.method), site.method,
                        std::uint32_t{site.offset});
    };
    std::ranges::sort(sites, {}, key);
    sites.erase(std::ranges::unique(sites, {}, key).begin(), sites.end());
    for (const Site site : page(sites)) *answer_.add_points() = citations_.cite(site);
    return {};
  }

  Result<> callers() {
    const std::vector<MethodId> methods = find_methods(app_.program(), query_.subject());
    if (methods.empty()) return nothing_named("method");
    const program::Hierarchy& hierarchy = app_.hierarchy();
    std::vector<Site> sites;
    for (const MethodId method : methods) {
      // Any call to Runnable.run might be the one; the place that makes the object tells more.
      const bool handed_over =
          app_.program().definition(method) != nullptr && app_.call_graph().is_handed_over(method);
      for (const Site site : hierarchy.callers(method)) {
        if (!handed_over || !app_.ownership().is_library(site.method) ||
            app_.ownership().is_library(method))
          sites.push_back(site);
      }
      for (const program::TypeId heir : hierarchy.subtypes(app_.program().method(method).owner)) {
        if (!handed_over || std::ranges::count(app_.call_graph().handed_over(heir), method) == 0)
          continue;
        std::ranges::copy_if(app_.program().sites(heir), std::back_inserter(sites),
                             [](Site site) { return site.op() == dex::Op::kNewInstance; });
      }
      for (const program::Link& link : app_.reflection().links) {
        if (link.to == method) sites.push_back({link.from, link.offset & 0xffffff});
      }
    }
    return cite_all(std::move(sites));
  }

  Result<> callees() {
    std::vector<Site> sites;
    for (const MethodId method : TRIPOD_TRY(defined_methods())) {
      for (const program::Use use : app_.program().uses(method)) {
        if (dex::is_invoke(use.op())) sites.push_back({method, use.offset});
      }
    }
    return cite_all(std::move(sites));
  }

  Result<> field_uses() {
    const std::vector<program::FieldId> fields = find_fields(app_.program(), query_.subject());
    if (fields.empty()) return nothing_named("field");
    std::vector<Site> sites;
    for (const program::FieldId field : fields) {
      for (const program::FieldId name :
           app_.hierarchy().aliases(app_.hierarchy().resolve(field))) {
        std::ranges::copy(app_.program().sites(name), std::back_inserter(sites));
      }
    }
    return cite_all(std::move(sites));
  }

  // Decoded strings, constants, classes, methods, and constants that only libraries load.
  Result<> search() {
    const program::Program& program = app_.program();
    const bool everything = query_.kind() == pb::Query::strings;
    if (!everything && query_.subject().empty()) return fail("a search needs some text");
    enum class Sort : std::uint8_t { kDecoded, kString, kClass, kMethod, kLibraryString };
    const auto is_borrowed = [&](Site site) { return app_.ownership().is_library(site.method); };
    std::vector<std::pair<Sort, std::uint32_t>> hits;
    const auto decoded = app_.decoded().all();
    for (std::uint32_t i = 0; i < decoded.size(); ++i) {
      if (everything || holds(decoded[i].text, query_.subject()))
        hits.emplace_back(Sort::kDecoded, i);
    }
    std::string path = query_.subject();
    std::ranges::replace(path, '.', '/');
    for (program::StringId id{0}; id.value < program.string_count(); ++id.value) {
      const std::string_view text = program.text(id);
      const bool found = everything || holds(text, query_.subject());
      if (found && !program.sites(id).empty()) {
        const bool borrowed = std::ranges::all_of(program.sites(id), is_borrowed);
        hits.emplace_back(borrowed ? Sort::kLibraryString : Sort::kString, id.value);
      }
      if (everything) continue;
      if (text.ends_with(';') && holds(text, path) &&
          program.find_class(program.find_type(text)) != nullptr) {
        hits.emplace_back(Sort::kClass, program.find_type(text).value);
      }
      for (const MethodId method :
           app_.hierarchy().methods_named(found ? id : program::StringId())) {
        hits.emplace_back(Sort::kMethod, method.value);
      }
    }
    std::ranges::sort(hits);
    for (const auto& [sort, id] : page(hits)) {
      if (sort == Sort::kDecoded)
        add_string(decoded[id].text,
                   std::array{Site{decoded[id].method, decoded[id].offset & 0xffffff}});
      if (sort == Sort::kString || sort == Sort::kLibraryString)
        add_string(program.text({id}), program.sites(program::StringId{id}));
      if (sort == Sort::kClass) answer_.add_names(program.type_name({id}));
      if (sort == Sort::kMethod) answer_.add_names(program.method_name({id}));
    }
    return {};
  }

  void add_string(std::string_view raw, std::span<const Site> sites) {
    pb::StringInfo& info = *answer_.add_strings() = string_info(raw, sites.size());
    for (const Site site : sites.first(std::min(sites.size(), kListedUses))) {
      *info.add_uses() = citations_.locate(site.method, site.offset);
    }
  }

  Result<> read_file() {
    const Buffer content = TRIPOD_TRY(app_.package().read(query_.subject()));
    answer_.set_content(std::string(as_text(page(content.bytes(), kPageBytes))));
    return {};
  }

  LoadedApp& app_;
  const pb::Query& query_;
  Citations citations_;
  pb::Answer answer_;
};

}  // namespace

Result<pb::Answer> answer_query(LoadedApp& app, const pb::Query& query) {
  using Ask = std::function<Result<pb::Answer>()>;
  const auto with_libraries = [&](const Ask& ask) {
    NativeLibraries* libraries = app.libraries();
    return libraries != nullptr ? libraries->answer(query, ask) : ask();
  };
  const Ask ask_app = [&] { return Responder(app, query).respond(); };
  // A script may lie in a library, and so has the first claim to a name. A search ends in
  // libraries.
  if (query.kind() == pb::Query::method)
    return answer_with_scripts(app, query, [&] { return with_libraries(ask_app); });
  return with_libraries([&] { return answer_with_scripts(app, query, ask_app); });
}

}  // namespace tripod::extract
