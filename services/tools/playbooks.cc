// `tripod knowledge add`, `remove` and `playbooks`.
#include "knowledge/playbooks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "client/session.h"
#include "proto/conversation.pb.h"
#include "render/words.h"
#include "store/directory.h"
#include "tools/commands.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;
using knowledge::Passage;
using knowledge::Playbooks;
using Words = std::vector<std::string>;

constexpr const char* kTakesEffect =
    "a running tripodd uses this after 'tripod rescore' or a restart";

pb::PlaybookInfo info_of(const Passage& passage) {
  pb::PlaybookInfo info;
  info.set_name(passage.playbook);
  info.set_source(passage.source == Passage::Source::kBuiltIn ? "built in"
                  : passage.source == Passage::Source::kAdded ? "added"
                                                              : "overrides");
  return info;
}

Result<> print_playbooks(client::Session& session, const Words& query) {
  const pb::Settings& settings = session.settings();
  const Playbooks playbooks =
      TRIPOD_TRY(Playbooks::load(settings.overrides(), settings.data_dir()));
  if (!query.empty()) {
    const auto found = playbooks.search(fmt::to_string(fmt::join(query, " ")));
    if (found.empty()) client::Output::note("no passage shares two words with that");
    for (const Passage* passage : found) {
      pb::PlaybookInfo info = info_of(*passage);
      info.set_text(passage->text);
      std::string line = passage->text;
      std::ranges::replace(line, '\n', ' ');
      session.output().record(info,
                              fmt::format("{}: {}\n", printable(info.name()), printable(line)));
    }
    return {};
  }
  std::map<std::string, pb::PlaybookInfo> all;
  for (const Passage& passage : playbooks.passages()) {
    pb::PlaybookInfo& info = all.try_emplace(passage.playbook, info_of(passage)).first->second;
    info.set_passages(info.passages() + 1);
  }
  for (const auto& [name, info] : all) {
    session.output().record(info, fmt::format("{:<24} {:<10} {}\n", printable(name), info.source(),
                                              render::count(info.passages(), "passage")));
  }
  return {};
}

// Adds all of them, or on an error in any, none.
Result<> add_playbooks(client::Session& session, const Words& paths) {
  std::map<std::string, std::string> texts;  // By name.
  for (const fs::path path : paths) {
    std::error_code unreadable;
    const bool is_folder = fs::is_directory(path, unreadable);
    const auto files = is_folder ? TRIPOD_TRY(knowledge::playbooks_in(path)) : std::vector{path};
    if (files.empty() || !knowledge::is_playbook(files[0])) {
      return fail("{}: playbooks are files whose names end in .md or .txt",
                  printable(path.native()));
    }
    for (const fs::path& file : files) {
      const std::string text = TRIPOD_TRY(knowledge::read_playbook(file));
      if (texts.try_emplace(file.stem(), text).first->second != text) {
        return fail("two playbooks are named {}; rename one", printable(file.stem().native()));
      }
    }
  }
  const fs::path folder = knowledge::playbooks_path(session.settings().data_dir());
  TRIPOD_TRY(store::prepare_data_dir(session.settings().data_dir()));
  TRIPOD_TRY(store::make_directories(folder));
  for (const auto& [name, text] : texts)
    TRIPOD_TRY(store::replace_file(folder / (name + ".md"), text));
  client::Output::note(kTakesEffect);
  return print_playbooks(session, {});
}

Result<> remove_playbooks(client::Session& session, const Words& names) {
  const fs::path folder = knowledge::playbooks_path(session.settings().data_dir());
  for (const std::string& name : names) {
    std::error_code error;
    if (name.find('/') != std::string::npos || !fs::remove(folder / (name + ".md"), error)) {
      return fail("no playbook named {} was added; 'tripod knowledge playbooks' lists them",
                  printable(name));
    }
  }
  client::Output::note(kTakesEffect);
  return print_playbooks(session, {});
}

client::Action with_words(client::Options& options, const char* name, const char* help,
                          bool required, Result<> (*run)(client::Session&, const Words&)) {
  auto& words = options.keep<Words>();
  options.list(name, words, "", help).is_required = required;
  return [&words, run](client::Session& session) { return run(session, words); };
}

}  // namespace

std::vector<client::Command> playbook_commands() {
  return {
      {"add", "Index playbooks, for the Explorer to be shown the passages that fit",
       [](auto& options) {
         return with_words(options, "PATH", "Markdown or text files, or folders of them", true,
                           add_playbooks);
       }},
      {"remove", "Remove playbooks that were added",
       [](auto& options) {
         return with_words(options, "NAME", "As 'playbooks' lists it", true, remove_playbooks);
       }},
      {"playbooks", "List the playbooks, or search them",
       [](auto& options) {
         return with_words(options, "TEXT", "A behaviour, or API names", false, print_playbooks);
       }},
  };
}

}  // namespace tripod::tools
