#include "binary/app_libraries.h"

#include <fmt/format.h>

#include <algorithm>

#include "apk/abi.h"
#include "base/text.h"
#include "binary/describe.h"
#include "binary/facts.h"
#include "binary/jni.h"
#include "binary/queries.h"
#include "extract/bundle.h"
#include "extract/citations.h"
#include "extract/loaded_app.h"
#include "native/load.h"
#include "program/routes.h"

namespace tripod::binary {
namespace {

using program::MethodId;

// For a Bundle. A Query may name any library.
constexpr std::uint64_t kMaxBytes = std::uint64_t{48} << 20;
constexpr std::size_t kMaxLibraries = 64;
constexpr int kListedBindings = 200;
constexpr std::size_t kRoutesFromJava = 3;
constexpr std::uint32_t kSearchHitsEach = 20;

std::string some_of(const std::vector<std::string>& names) {
  return names.size() == 1 ? names[0] : fmt::format("{} and {} more", names[0], names.size() - 1);
}

struct Library {
  Library(Buffer bytes, const std::string& name, const Knowledge& knowledge)
      : content(std::move(bytes)),
        binary(std::move(native::load(content.bytes(), native::Format::kElf)[0]), name, knowledge) {
  }

  Buffer content;
  LoadedBinary binary;
  std::vector<JniBinding> bindings;  // By method.
};

class AppLibraries final : public extract::NativeLibraries {
 public:
  AppLibraries(extract::LoadedApp& app, const Knowledge& knowledge)
      : app_(app), knowledge_(knowledge) {}

  std::vector<std::string_view> sinks(flow::Point call, MethodId method,
                                      std::uint32_t slot) override {
    std::vector<std::string_view> capabilities;
    for (Library* library : chosen()) {
      LoadedBinary& binary = library->binary;
      for (const JniBinding& binding :
           std::ranges::equal_range(library->bindings, method, {}, &JniBinding::method)) {
        const auto argument = jni_argument(app_.program(), method, slot, binary.image());
        if (!argument) continue;
        mark_socket_makers(binary);
        const native::Trace* trace = binary.tracer().follow(
            binding.function, {.followed = static_cast<std::uint16_t>(1U << *argument), .envs = 1});
        if (trace == nullptr) continue;
        for (const native::Trace::Sink& sink : trace->sinks) {
          if (!sink.origin.source.empty()) continue;
          capabilities.push_back(sink.capability == "native.write" ? "file.write"
                                                                   : sink.capability);
          crossings_.try_emplace({call, capabilities.back()}, Crossing{&binary, sink.origin.path});
        }
      }
    }
    return capabilities;
  }

  void extend(flow::Point call, pb::Flow& flow) override {
    const auto found = crossings_.find({call, flow.to()});
    if (found == crossings_.end()) return;
    *flow.add_steps() = flow.sink();
    Citations citations(*found->second.binary);
    add_path(citations, found->second.path, flow);
  }

  void add_facts(pb::Bundle& bundle) override {
    for (Library* library : chosen()) {
      LoadedBinary& binary = library->binary;
      note_gaps(binary, *bundle.add_binaries() = described(*library, kListedSymbols), app_.notes());
      Routes routes = routes_into(*library);
      const bool is_bundled =
          binary.image().kind == "library" &&
          std::ranges::all_of(library->bindings,
                              [&](const JniBinding& binding) {
                                return app_.ownership().is_library(binding.method);
                              }) &&
          (!library->bindings.empty() || routes.entry_count() == 0);
      binary::add_facts(binary, routes, is_bundled, bundle, app_.notes());
    }
    extract::sort_methods(bundle);
    note_unread(bundle.app());
  }

  Result<pb::Answer> answer(const pb::Query& query,
                            const std::function<Result<pb::Answer>()>& ask_app) override {
    const bool is_of_code = query.kind() != pb::Query::file;
    for (const pb::FileEntry& file : files()) {
      if (!is_of_code || !query.subject().starts_with(file.name() + "!")) continue;
      return answer_query(TRIPOD_TRY(open(file.name()))->binary, query).map([&](pb::Answer answer) {
        if (query.kind() == pb::Query::callers && query.start() == 0)
          add_java_callers(query, answer);
        return answer;
      });
    }
    if (query.kind() == pb::Query::binaries) {
      pb::Answer answer;
      for (Library* library : chosen())
        *answer.add_binaries() = described(*library, kAllSymbols / kMaxLibraries);
      return answer;
    }
    Result<pb::Answer> answer = ask_app();
    if (answer && query.kind() == pb::Query::method) add_implementations(*answer);
    if (answer && (query.kind() != pb::Query::search || answer->next() != 0)) return answer;
    // What the app's Java has not, or has no more of, its libraries may have.
    const auto kind = query.kind();
    if (kind != pb::Query::search && kind != pb::Query::method && kind != pb::Query::callers &&
        kind != pb::Query::callees)
      return answer;
    pb::Query part = query;
    part.clear_start();
    part.set_limit(kSearchHitsEach);
    for (Library* library : chosen()) {
      Result<pb::Answer> more = answer_query(library->binary, part);
      if (!more) continue;
      more->clear_next();
      if (!answer) answer.emplace();
      answer->MergeFrom(*more);
    }
    return answer;
  }

 private:
  struct Crossing {
    LoadedBinary* binary;
    std::vector<Point> path;
  };

  const std::vector<pb::FileEntry>& files() {
    if (files_) return *files_;
    files_ = app_.package().files();
    std::erase_if(*files_, [](const pb::FileEntry& file) { return file.type() != "elf"; });
    return *files_;
  }

  const std::vector<MethodId>& methods() {
    return methods_ ? *methods_ : methods_.emplace(native_methods(app_.program()));
  }

  Result<Library*> open(const std::string& name) {
    if (const auto known = opened_.find(name); known != opened_.end()) return &known->second;
    Buffer content = TRIPOD_TRY(app_.package().read(name));
    if (native::format_of(content.bytes()) != native::Format::kElf)
      return fail("it has no whole ELF header");
    Library& library =
        opened_.try_emplace(name, std::move(content), name, knowledge_).first->second;
    library.bindings = bind_jni(app_.program(), methods(), library.binary);
    for (const JniBinding& binding : library.bindings) library.binary.set_jni(binding.function);
    return &library;
  }

  // One copy of each, the smallest first, so that one large library cannot hide the rest.
  const std::vector<Library*>& chosen() {
    if (chosen_) return *chosen_;
    chosen_.emplace();
    std::vector<pb::FileEntry> wanted = files();
    std::ranges::stable_sort(wanted, {},
                             [](const auto& file) { return apk::split_abi(file.name()).first; });
    std::map<std::string, std::size_t> abis;
    std::erase_if(wanted, [&](const pb::FileEntry& file) {
      const auto [abi, name] = apk::split_abi(file.name());
      const bool is_copy = abis.try_emplace(name, abi).first->second != abi;
      if (is_copy) copies_.push_back(file.name());
      return is_copy;
    });
    std::ranges::stable_sort(wanted, {}, &pb::FileEntry::size);
    std::uint64_t bytes = 0;
    for (const pb::FileEntry& file : wanted) {
      bytes += file.size();
      if (bytes > kMaxBytes || chosen_->size() == kMaxLibraries) {
        too_large_.push_back(file.name());
      } else if (const Result<Library*> library = open(file.name())) {
        chosen_->push_back(*library);
      } else {
        app_.notes().gap("native-code", file.name(), "it was not read: " + library.error().message);
      }
    }
    return *chosen_;
  }

  void mark_socket_makers(LoadedBinary& binary) {
    if (!marked_.insert(&binary).second) return;
    for (const ApiUse& use : binary.api_uses()) {
      const native::Model* model = knowledge_.models().of(use.api);
      if (model != nullptr && model->opens_socket) binary.tracer().set_interesting(use.at.function);
    }
  }

  pb::Binary described(Library& library, std::size_t most) {
    pb::Binary result = describe(library.binary, most);
    for (const JniBinding& binding : library.bindings) {
      if (static_cast<std::size_t>(result.jni_size()) >=
          std::max<std::size_t>(most, kListedBindings))
        break;
      pb::Binary::JniBinding& listed = *result.add_jni();
      listed.set_method(app_.program().method_name(binding.method));
      listed.set_function(library.binary.name(binding.function));
      listed.set_registered(binding.registered);
    }
    return result;
  }

  // The methods that load a library by its name.
  std::vector<MethodId> loaders_of(std::string_view file) {
    file.remove_prefix(file.rfind('/') + 1);
    std::vector<MethodId> loaders;
    for (const char* api : {"Ljava/lang/System;->loadLibrary", "Ljava/lang/System;->load"}) {
      for (const MethodId method : app_.apis().methods(api)) {
        for (const program::Site site : app_.program().sites(method)) {
          const auto call = flow::place_of(app_.constants().bodies(), site);
          if (!call) continue;
          for (const flow::Constant& name : app_.constants().of(*call, 0)) {
            if (file == "lib" + name.value + ".so" || name.value.ends_with(file))
              loaders.push_back(site.method);
          }
        }
      }
    }
    return loaders;
  }

  Routes routes_into(Library& library) {
    LoadedBinary& binary = library.binary;
    const native::CodeMap& code = binary.code();
    Routes routes(binary);
    if (binary.image().kind == "program") {
      routes.add_own_entries();
      return routes;
    }
    std::vector<MethodId> wanted = loaders_of(binary.file());
    const std::size_t loaders = wanted.size();
    for (const JniBinding& binding : library.bindings) wanted.push_back(binding.method);
    const auto ways =
        program::find_routes(app_.triggers(), wanted, [](MethodId) { return kRoutesFromJava; });
    std::map<FunctionId, std::vector<pb::Route>> roots;
    for (std::size_t i = loaders; i < wanted.size(); ++i)
      roots.try_emplace(library.bindings[i - loaders].function, ways[i]);
    std::vector<FunctionId> for_others;
    std::vector<Address> on_loading = binary.image().initializers;
    for (const native::Symbol& symbol : binary.image().exports) {
      if (symbol.name == "JNI_OnLoad") on_loading.push_back(symbol.address);
      if (symbol.name == "ANativeActivity_onCreate" || symbol.name == "android_main" ||
          imported().contains(symbol.name))
        for_others.push_back(code.starting_at(symbol.address));
    }
    const auto loaded =
        std::ranges::find_if(ways, [](const auto& found) { return !found.empty(); });
    for (const Address address : on_loading) {
      if (loaded != ways.end() && loaded < ways.begin() + loaders)
        roots.try_emplace(code.starting_at(address), *loaded);
    }
    routes.add(std::move(roots));
    routes.add(pb::Entry::library_export, for_others);
    // It is loaded, though not seen to be by its name.
    if (routes.entry_count() > 0) {
      for (const Address address : on_loading)
        routes.add(pb::Entry::initializer, std::array{code.starting_at(address)});
    }
    return routes;
  }

  const std::set<std::string_view>& imported() {
    if (imported_) return *imported_;
    imported_.emplace();
    for (const Library* library : chosen()) {
      for (const native::Import& import : library->binary.image().imports)
        imported_->insert(import.name);
    }
    return *imported_;
  }

  void note_unread(const pb::App& manifest) {
    Notes& notes = app_.notes();
    std::vector<std::string> read;
    std::set<MethodId> bound;
    for (Library* library : chosen()) {
      read.push_back(library->binary.file());
      for (const JniBinding& binding : library->bindings) bound.insert(binding.method);
    }
    if (std::ranges::count(manifest.components(), "android.app.NativeActivity",
                           &pb::Component::name) > 0) {
      notes.major_gap(
          "native-code", "android.app.NativeActivity",
          "the app's logic is native, and its calls into Android's Java API were not read");
    }
    if (!read.empty()) {
      notes.gap("native-code", some_of(read),
                "imports, strings and data from Java were followed, but not calls back into Java, "
                "calls through pointers, or data that passes through global variables");
    }
    if (!copies_.empty())
      notes.gap("native-code", some_of(copies_), "copies for other processors were not read");
    if (!too_large_.empty()) {
      notes.gap("native-code", some_of(too_large_),
                fmt::format("not read, since an app has a budget of {} MiB in {} libraries",
                            kMaxBytes >> 20, kMaxLibraries));
    }
    std::vector<std::string> unbound;
    for (const MethodId method : methods()) {
      if (!bound.contains(method) && app_.call_graph().is_rooted(method))
        unbound.push_back(app_.program().method_name(method));
    }
    if (!unbound.empty())
      notes.gap("native-code", some_of(unbound), "no function that implements it was found");
  }

  // After a native method, its function.
  void add_implementations(pb::Answer& answer) {
    std::set<std::string> bodiless;
    for (const pb::MethodCode& method : answer.methods()) {
      if (method.lines().empty()) bodiless.insert(method.method());
    }
    if (bodiless.empty()) return;
    for (Library* library : chosen()) {
      for (const JniBinding& binding : library->bindings) {
        if (bodiless.contains(app_.program().method_name(binding.method)))
          *answer.add_methods() = list_function(library->binary, binding.function);
      }
    }
  }

  // A JNI function is called where its Java method is.
  void add_java_callers(const pb::Query& query, pb::Answer& answer) {
    extract::Citations citations(app_);
    for (auto& [name, library] : opened_) {
      for (const JniBinding& binding : library.bindings) {
        if (library.binary.name(binding.function) != query.subject()) continue;
        for (const program::Site site : app_.hierarchy().callers(binding.method)) {
          if (answer.points_size() < kListedBindings) *answer.add_points() = citations.cite(site);
        }
      }
    }
  }

  extract::LoadedApp& app_;
  const Knowledge& knowledge_;
  std::optional<std::vector<pb::FileEntry>> files_;
  std::optional<std::vector<MethodId>> methods_;
  std::map<std::string, Library> opened_;
  std::optional<std::vector<Library*>> chosen_;
  std::vector<std::string> copies_;
  std::vector<std::string> too_large_;
  std::optional<std::set<std::string_view>> imported_;
  std::set<const LoadedBinary*> marked_;
  std::map<std::pair<flow::Point, std::string_view>, Crossing> crossings_;
};

}  // namespace

std::unique_ptr<extract::NativeLibraries> read_libraries(extract::LoadedApp& app,
                                                         const Knowledge& knowledge) {
  return std::make_unique<AppLibraries>(app, knowledge);
}

}  // namespace tripod::binary
