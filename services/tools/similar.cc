#include "tools/similar.h"

#include "client/records.h"
#include "render/words.h"
#include "tools/commands.h"
#include "tools/differences.h"
#include "tools/fingerprint_index.h"
#include "verdict/kinship.h"

namespace tripod::tools {
namespace {

using render::Ink;

constexpr std::size_t kValueColumn = 16;

std::string defanged(const pb::Difference& difference, const std::string& item) {
  const bool is_host = difference.aspect() == "indicators" && item.find("://") == std::string::npos;
  return is_host ? render::defang_host(item) : item;
}

std::string text_of(const pb::Relative& found) {
  render::Page page(render::stdout_style(), render::Page::Urls::kDefanged);
  const pb::Listing& listing = found.relative();
  const std::string share =
      found.has_similarity() ? fmt::format("{:.0f}%", 100 * found.similarity()) : "-";
  page.put(fmt::format("{:>4}", share), Ink::kBold)
      .put(fmt::format("  {}  {:<10}  {}", render::short_hash(listing.sample().sha256()),
                       pb::Verdict::Label_Name(listing.verdict().label()),
                       render::join({listing.app().package(), listing.name()}, "  ")))
      .end();
  for (const pb::Difference& difference : found.differences()) {
    page.put("  " + difference.aspect(), Ink::kDim);
    for (const std::string& item : difference.only_sample()) {
      page.tab(kValueColumn).put("- " + defanged(difference, item), Ink::kRed).end();
    }
    for (const std::string& item : difference.only_relative()) {
      page.tab(kValueColumn).put("+ " + defanged(difference, item), Ink::kGreen).end();
    }
    if (difference.shared() == 0) continue;
    page.tab(kValueColumn).put(fmt::format("  {} in both", difference.shared()), Ink::kDim).end();
  }
  return page.take();
}

pb::Relative compare(const pb::Report& sample, const pb::Report& other) {
  pb::Relative found;
  found.set_of(sample.sample().sha256());
  pb::Listing& listing = *found.mutable_relative();
  *listing.mutable_sample() = other.sample();
  *listing.mutable_verdict() = other.verdict();
  listing.mutable_app()->set_package(other.app().package());
  if (!other.sightings().empty()) listing.set_name(other.sightings().rbegin()->name());
  if (!sample.fingerprint().empty() && !other.fingerprint().empty()) {
    found.set_similarity(verdict::similarity(sample.fingerprint(), other.fingerprint()));
  }
  add_differences(sample, other, found);
  return found;
}

Result<> similar(client::Session& session, const std::string& hash, const std::string& other,
                 const RelativesWanted& wanted) {
  const pb::Report sample = TRIPOD_TRY(client::find_report(session, hash));
  if (!other.empty()) {
    const pb::Relative found = compare(sample, TRIPOD_TRY(client::find_report(session, other)));
    session.output().record(found, text_of(found));
    return {};
  }
  const std::vector<pb::Relative> relatives = TRIPOD_TRY(find_relatives(session, sample, wanted));
  for (const pb::Relative& found : relatives) session.output().record(found, text_of(found));
  client::Output::note(
      relatives.empty()
          ? fmt::format("no stored sample shares {}% of its code", wanted.least_percent)
          : fmt::format("'tripod similar {} {}' shows what differs", hash,
                        render::short_hash(relatives[0].relative().sample().sha256())));
  return {};
}

}  // namespace

Result<std::vector<pb::Relative>> find_relatives(client::Session& session, const pb::Report& sample,
                                                 const RelativesWanted& wanted) {
  const std::string& hash = sample.sample().sha256();
  if (sample.fingerprint().size() != verdict::kFingerprintBytes) {
    return fail("{} has too little DEX code of its own to be compared", hash);
  }
  const FingerprintIndex index = TRIPOD_TRY(FingerprintIndex::open(session));
  // Some rows are of samples that have gone, so it may take more than one search.
  for (std::size_t count = (2 * wanted.limit) + 16;; count *= 4) {
    std::vector<FingerprintIndex::Match> matches = index.nearest(sample.fingerprint(), count);
    std::erase_if(matches,
                  [&](const auto& m) { return 100 * m.similarity < wanted.least_percent; });
    pb::RowsRequest request;
    for (const auto& match : matches) request.add_rows(match.row);
    const auto stored = TRIPOD_TRY(session.ask<pb::Relatives>(request));
    std::vector<pb::Relative> relatives;
    for (const auto& match : matches) {
      const auto row = stored.by_row().find(match.row);
      if (row == stored.by_row().end() || row->second.sample().sha256() == hash) continue;
      pb::Relative& found = relatives.emplace_back();
      found.set_of(hash);
      found.set_similarity(match.similarity);
      *found.mutable_relative() = row->second;
      if (relatives.size() == wanted.limit) return relatives;
    }
    if (matches.size() < count) return relatives;
  }
}

client::Action similar_command(client::Options& options) {
  auto& hash = options.keep<std::string>();
  auto& other = options.keep<std::string>();
  auto& wanted = options.keep<RelativesWanted>();
  options.text("SHA256", hash, "", "A sample, by its hash or its first few digits").required();
  options.text("OTHER", other, "", "Another: show what differs between the two");
  options.number("--limit", wanted.limit, 1U, 1000U, "Relatives to list; by default 10");
  options.number("--at-least", wanted.least_percent, 1U, 100U,
                 "The share of code that makes a relative, in percent; by default 30");
  return [&](client::Session& session) { return similar(session, hash, other, wanted); };
}

}  // namespace tripod::tools
