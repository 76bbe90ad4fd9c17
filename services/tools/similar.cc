// `tripod similar`.
#include "client/records.h"
#include "render/relatives.h"
#include "render/words.h"
#include "tools/commands.h"
#include "tools/relatives.h"

namespace tripod::tools {
namespace {

void print(client::Session& session, const pb::Relative& found) {
  session.output().record(found, render::terminal(found, render::stdout_style()));
}

Result<> similar(client::Session& session, const std::string& hash, const std::string& other,
                 const RelativesWanted& wanted) {
  const pb::Report sample = TRIPOD_TRY(client::find_report(session, hash));
  if (!other.empty()) {
    const pb::Relative found = compare(sample, TRIPOD_TRY(client::find_report(session, other)));
    print(session, found);
    return {};
  }
  const std::vector<pb::Relative> relatives = TRIPOD_TRY(find_relatives(session, sample, wanted));
  for (const pb::Relative& found : relatives) print(session, found);
  client::Output::note(
      relatives.empty()
          ? fmt::format("no stored sample shares {}% of its code", wanted.least_percent)
          : fmt::format("'tripod similar {} {}' shows what differs", hash,
                        render::short_hash(relatives[0].relative().sample().sha256())));
  return {};
}

}  // namespace

client::Action similar_command(client::Options& options) {
  auto& hash = options.keep<std::string>();
  auto& other = options.keep<std::string>();
  auto& wanted = options.keep<RelativesWanted>();
  options.text("SHA256", hash, "", "A sample, by its hash or its first few digits").required();
  options.text("OTHER_SHA256", other, "", "Another: show what differs between the two");
  options.number("--limit", wanted.limit, 1U, 1000U, "Relatives to list; by default 10");
  options.number("--at-least", wanted.least_percent, 1U, 100U,
                 "The share of code that makes a relative, in percent; by default 30");
  return [&](client::Session& session) { return similar(session, hash, other, wanted); };
}

}  // namespace tripod::tools
