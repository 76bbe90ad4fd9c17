#include "tools/knowledge.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.h"
#include "base/split.h"
#include "base/text.h"
#include "client/session.h"
#include "knowledge/benchmark.h"
#include "knowledge/playbooks.h"
#include "knowledge/stix.h"
#include "llm/embeddings.h"
#include "llm/http.h"
#include "proto/tools.pb.h"
#include "render/words.h"
#include "store/directory.h"
#include "tools/commands.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;
using knowledge::Techniques;

// The Mobile bundle is about 4 MiB.
constexpr std::size_t kMaxBundleBytes = std::size_t{128} << 20;

constexpr const char* kMobileBundleUrl =
    "https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/mobile-attack/"
    "mobile-attack.json";
constexpr const char* kBundleHelp = "ATT&CK Mobile as a STIX 2.0 or 2.1 bundle";

Result<Techniques> techniques_in_force(client::Session& session) {
  return Techniques::load(session.settings().overrides(), session.settings().data_dir());
}

knowledge::Embedder embedder_of(const pb::ModelSettings& model) {
  return {llm::embedder_name(model),
          [&model](const auto& texts) { return llm::embed(model, texts); }};
}

std::string as_id(const std::string& text) {
  return text.starts_with('t') ? 'T' + text.substr(1) : text;
}

Result<pb::TechniqueCatalogue> read_bundle(std::string_view json, const std::string& source) {
  auto catalogue = knowledge::read_stix(json, source);
  if (!catalogue) return fail("{}: {}", source, catalogue.error().message);
  catalogue->set_source(to_utf8(source));
  return catalogue;
}

Result<pb::TechniqueCatalogue> read_bundle_file(const fs::path& file) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(file, error); !error && size > kMaxBundleBytes) {
    return fail("{} is larger than {} MiB", file.native(), kMaxBundleBytes >> 20);
  }
  return read_bundle(TRIPOD_TRY(read_file(file)), fs::absolute(file, error).lexically_normal());
}

Result<> replace_file(const fs::path& path, std::string_view bytes) {
  const fs::path temporary = fmt::format("{}.{}", path.native(), getpid());
  const UniqueFd file = TRIPOD_TRY(open_file(temporary, O_WRONLY | O_CREAT | O_TRUNC));
  Result<> done = write_all(file.get(), bytes);
  if (done && (fsync(file.get()) != 0 || rename(temporary.c_str(), path.c_str()) != 0)) {
    done = fail_errno(path.native());
  }
  if (done) return store::sync_directory(path.parent_path());
  unlink(temporary.c_str());
  return done;
}

Result<> knowledge_status(client::Session& session) {
  const Techniques techniques = TRIPOD_TRY(techniques_in_force(session));
  pb::KnowledgeStatus status;
  status.set_attack_version(techniques.attack_version());
  status.set_source(techniques.source());
  status.set_techniques(techniques.entries().size());
  for (const pb::TechniqueEntry& entry : techniques.entries()) {
    status.set_examples(status.examples() + entry.examples_size());
    status.set_revoked_ids(status.revoked_ids() + entry.replaces_size());
  }
  status.set_embeddings_url(session.settings().model().embeddings_url());
  session.output().record(
      status,
      fmt::format("ATT&CK     Mobile {}, {}\nHolds      {}, {}, {}\nRetrieval  lexical{}\n",
                  printable(status.attack_version()),
                  status.source().empty() ? "built in" : "from " + printable(status.source()),
                  render::count(status.techniques(), "Android technique"),
                  render::count(status.examples(), "procedure example"),
                  render::count(status.revoked_ids(), "revoked id"),
                  render::around(", and dense from ", status.embeddings_url())));
  return {};
}

Result<> announce_change(client::Session& session) {
  TRIPOD_TRY(knowledge_status(session));
  client::Output::note("run 'tripod rescore' to apply it to stored reports and a running tripodd");
  return {};
}

// Replaces the import in the data directory, or on an error leaves it as it was. `version`, if not
// empty, stands in for the bundle's own.
Result<> install(client::Session& session, pb::TechniqueCatalogue bundle,
                 const std::string& version) {
  if (!version.empty()) bundle.set_attack_version(printable(version));
  const Techniques built_in = TRIPOD_TRY(Techniques::load());
  const Techniques merged =
      TRIPOD_TRY(Techniques::with_bundle(bundle, session.settings().overrides()));
  const auto lost = std::ranges::count_if(built_in.entries(), [&](const auto& entry) {
    return merged.find(merged.current_id(entry.id())) == nullptr;
  });
  const fs::path path = knowledge::import_path(session.settings().data_dir());
  TRIPOD_TRY(store::prepare_data_dir(session.settings().data_dir()));
  TRIPOD_TRY(store::make_directories(path.parent_path()));
  TRIPOD_TRY(replace_file(path, bundle.SerializeAsString()));
  if (lost > 0) {
    client::Output::note(fmt::format(
        "the bundle lacks {} of ATT&CK {}, which findings will leave off; 'tripod knowledge "
        "reset' undoes the import",
        render::count(lost, "technique"), built_in.attack_version()));
  }
  return announce_change(session);
}

void print_hit(client::Session& session, const pb::TechniqueEntry& entry) {
  pb::KnowledgeHit hit;
  hit.set_id(entry.id());
  hit.set_name(entry.name());
  *hit.mutable_tactics() = entry.tactics();
  hit.set_minimum(pb::Evidence::Grade_Name(entry.minimum()));
  hit.set_summary(entry.summary());
  *hit.mutable_replaces() = entry.replaces();
  session.output().record(
      hit, fmt::format("{:<10} {}{}\n{:<10} {}\n", printable(hit.id()), printable(hit.name()),
                       render::around(" (", printable(render::join(hit.tactics())), ")"), "",
                       printable(hit.summary())));
}

Result<> print_score(client::Session& session, const std::string& index, const Techniques& indexed,
                     const pb::TechniqueCatalogue& bundle, const knowledge::Embedder& embedder) {
  const auto score = TRIPOD_TRY(knowledge::score_retrieval(indexed, bundle, embedder));
  pb::RetrievalFigure figure;
  figure.set_index(index + (embedder.name.empty() ? "" : ", dense"));
  figure.set_queries(score.queries);
  figure.set_first(score.first);
  figure.set_top_ten(score.top_ten);
  session.output().record(
      figure,
      fmt::format("{:<16} {}: {:.1f}% first, {:.1f}% in the top ten\n", figure.index(),
                  render::count(score.queries, "example"), 100.0 * score.first / score.queries,
                  100.0 * score.top_ten / score.queries));
  return {};
}

Result<> import_knowledge(client::Session& session, const std::string& file,
                          const std::string& version) {
  return install(session, TRIPOD_TRY(read_bundle_file(file)), version);
}

Result<> update_knowledge(client::Session& session, const std::string& url,
                          const std::string& version) {
  // The source is stored and shown, so a mirror's password or token stays out of it.
  std::string source(split_once(url, "?").first);
  const std::size_t host = source.find("//") + 2;
  if (const std::size_t at = source.find('@', host); at < source.find('/', host)) {
    source.erase(host, at + 1 - host);
  }
  client::Output::note("downloading " + source);
  const Result<std::string> json = llm::download(url, kMaxBundleBytes);
  if (!json) {
    return fail("{}: {}; a copy can be given to 'tripod knowledge import'", source,
                json.error().message);
  }
  return install(session, TRIPOD_TRY(read_bundle(*json, source)), version);
}

Result<> reset_knowledge(client::Session& session) {
  const fs::path path = knowledge::import_path(session.settings().data_dir());
  if (unlink(path.c_str()) == 0) return announce_change(session);
  return errno == ENOENT ? knowledge_status(session) : fail_errno(path.native());
}

Result<> copy_to(client::Session& session, const std::string& data_dir) {
  TRIPOD_TRY(store::prepare_data_dir(data_dir));
  TRIPOD_TRY(copy_knowledge(session.settings().data_dir(), data_dir));
  client::Output::note("copied any imported ATT&CK bundle and added playbooks to " +
                       printable(data_dir));
  return {};
}

Result<> search_knowledge(client::Session& session, const std::string& text) {
  const Techniques techniques = TRIPOD_TRY(techniques_in_force(session));
  const auto found = TRIPOD_TRY(find_techniques(techniques, knowledge::Retriever(techniques),
                                                session.settings().model(), text));
  if (const std::string id = as_id(text); techniques.current_id(id) != id && !found.empty()) {
    client::Output::note(id + " was revoked; its successor is " + found[0]->id());
  }
  if (found.empty()) client::Output::note("no live Android technique fits");
  for (const pb::TechniqueEntry* entry : found) print_hit(session, *entry);
  return {};
}

Result<> benchmark_knowledge(client::Session& session, const std::string& file) {
  const pb::TechniqueCatalogue bundle = TRIPOD_TRY(read_bundle_file(file));
  const Techniques built_in = TRIPOD_TRY(Techniques::load(session.settings().overrides()));
  const Techniques merged =
      TRIPOD_TRY(Techniques::with_bundle(bundle, session.settings().overrides()));
  std::vector<knowledge::Embedder> embedders(1);
  if (auto dense = embedder_of(session.settings().model()); !dense.name.empty())
    embedders.push_back(std::move(dense));
  for (const knowledge::Embedder& embedder : embedders) {
    TRIPOD_TRY(print_score(session, "built in", built_in, bundle, embedder));
    TRIPOD_TRY(print_score(session, "imported", merged, bundle, embedder));
  }
  return {};
}

const std::string& version_option(client::Options& options) {
  auto& version = options.keep<std::string>();
  options.text("--attack-version", version, "VERSION", "The version that reports should name");
  return version;
}

client::Action import_command(client::Options& options) {
  auto& file = options.keep<std::string>();
  options.text("FILE", file, "", kBundleHelp).required();
  return [&file, &version = version_option(options)](client::Session& session) {
    return import_knowledge(session, file, version);
  };
}

client::Action update_command(client::Options& options) {
  auto& url = options.keep<std::string>() = kMobileBundleUrl;
  options.text("URL,--url", url, "", "Instead of " + url);
  return [&url, &version = version_option(options)](client::Session& session) {
    return update_knowledge(session, url, version);
  };
}

client::Action copy_command(client::Options& options) {
  auto& folder = options.keep<std::string>();
  options.text("DIR", folder, "", "Another data directory, which is made if it is missing")
      .required();
  return [&folder](client::Session& session) { return copy_to(session, folder); };
}

client::Action search_command(client::Options& options) {
  auto& words = options.keep<std::vector<std::string>>();
  options.list("TEXT", words, "", "A behaviour, API names, or a technique's id").required();
  return [&words](client::Session& session) {
    return search_knowledge(session, fmt::format("{}", fmt::join(words, " ")));
  };
}

client::Action benchmark_command(client::Options& options) {
  auto& file = options.keep<std::string>();
  options.text("FILE", file, "", kBundleHelp).required();
  return [&file](client::Session& session) { return benchmark_knowledge(session, file); };
}

}  // namespace

Result<knowledge::Retriever::Found> find_techniques(const Techniques& techniques,
                                                    const knowledge::Retriever& retriever,
                                                    const pb::ModelSettings& model,
                                                    const std::string& text) {
  if (const pb::TechniqueEntry* entry = techniques.find(techniques.current_id(as_id(text)))) {
    return knowledge::Retriever::Found{entry};
  }
  return retriever.search(text, embedder_of(model));
}

Result<> copy_knowledge(const fs::path& from, const fs::path& to) {
  std::vector<fs::path> files =
      TRIPOD_TRY(knowledge::playbooks_in(knowledge::playbooks_path(from)));
  if (std::error_code unreadable; fs::exists(knowledge::import_path(from), unreadable))
    files.push_back(knowledge::import_path(from));
  for (const fs::path& file : files) {
    const fs::path copy = to / file.lexically_relative(from);
    TRIPOD_TRY(store::make_directories(copy.parent_path()));
    TRIPOD_TRY(replace_file(copy, TRIPOD_TRY(read_file(file))));
  }
  return {};
}

client::Action knowledge_command(client::Options& options) {
  options.commands = {
      {"status", "Say which ATT&CK is in use", [](auto&) { return knowledge_status; }},
      {"import", "Use a bundle from a file", import_command},
      {"update", "Download the newest bundle, and use it", update_command},
      {"reset", "Go back to the built-in catalogue", [](auto&) { return reset_knowledge; }},
      {"copy", "Give another data directory the bundle and the playbooks", copy_command},
      {"search", "Print the ten techniques that fit best", search_command},
      {"benchmark", "Measure retrieval on a bundle's procedure examples", benchmark_command},
  };
  std::ranges::move(playbook_commands(), std::back_inserter(options.commands));
  return knowledge_status;
}

}  // namespace tripod::tools
