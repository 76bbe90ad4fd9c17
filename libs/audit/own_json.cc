#include "audit/own_json.h"

#include <google/protobuf/util/json_util.h>
#include <re2/re2.h>

#include <algorithm>

#include "agents/excerpts.h"
#include "agents/origins.h"
#include "base/split.h"
#include "rules/citation.h"

namespace tripod::audit {
namespace {

using pb::Citation;

std::optional<pb::Report> parse(std::string_view text) {
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  pb::Report report;
  const bool parses = JsonStringToMessage(std::string(text), &report, options).ok();
  return parses && (report.has_sample() || !report.findings().empty()) ? std::optional(report)
                                                                       : std::nullopt;
}

Result<pb::Report> read(std::string_view text, const std::string& sha256) {
  if (std::optional<pb::Report> whole = parse(text)) return *std::move(whole);
  int reports = 0;
  for (const std::string_view line : split(text, '\n')) {
    const std::optional<pb::Report> report = parse(line);
    if (report && report->sample().sha256() == sha256) return *report;
    reports += report ? 1 : 0;
  }
  if (reports > 1) return fail("none of its {} reports is of this sample", reports);
  return fail("it is JSON, but not a report as 'tripod show --format json' prints one");
}

Cited cited_as(Citation::Kind kind, const std::string& value) {
  Cited cited;
  cited.citation.set_kind(kind);
  cited.citation.set_value(value);
  return cited;
}

class Claims {
 public:
  Claims(const pb::Report& ours, const Grounds& grounds) : grounds_(grounds) {
    for (const pb::Finding& finding : ours.findings()) {
      for (const pb::Evidence& cited : finding.evidence()) verified_.insert(key_of(cited));
    }
    for (const pb::Indicator& indicator : ours.indicators()) indicators_.insert(indicator.value());
  }

  Result<> add_fact(const char* section, const char* words, Citation::Kind kind,
                    const std::string& value) {
    if (value.empty()) return {};
    const Cited cited = cited_as(kind, value);
    const Check check = indicators_.contains(value) ? holds("Tripod finds it too")
                                                    : TRIPOD_TRY(check_named(cited, grounds_));
    pb::AuditedClaim& claim = start(section, fmt::format("{} {}", words, value));
    record(cited.citation, check, claim);
    // There is nothing here for an analyst to judge.
    claim.clear_evidence();
    return {};
  }

  Result<> add_finding(const pb::Finding& finding) {
    pb::AuditedClaim& claim = start("findings", finding.title() + ". " + finding.summary());
    for (const pb::Technique& technique : finding.techniques()) {
      Cited cited = cited_as(Citation::technique, technique.id());
      cited.after = technique.name();
      record(cited.citation, TRIPOD_TRY(check_named(cited, grounds_)), claim);
    }
    claim.clear_evidence();
    for (const pb::Evidence& cited : finding.evidence()) {
      const std::string place =
          cited.address().empty() ? fmt::format("{:#x}", cited.offset()) : cited.address();
      const Cited named = !cited.method().empty()
                              ? cited_as(Citation::address, cited.method() + " at " + place)
                          : cited.manifest().empty() ? cited_as(Citation::file, cited.file())
                                                     : cited_as(Citation::name, cited.manifest());
      record(named.citation, TRIPOD_TRY(verify(cited)), claim);
      if (!cited.method().empty()) *claim.add_evidence() = cited;
    }
    return {};
  }

  std::vector<pb::AuditedClaim> take() { return std::move(claims_); }

 private:
  static std::string key_of(const pb::Evidence& cited) {
    return fmt::format("{}\n{}\n{}", cited.origin(), rules::identity(cited), cited.code());
  }

  pb::AuditedClaim& start(const char* section, std::string text) {
    pb::AuditedClaim& claim = claims_.emplace_back();
    claim.set_section(section);
    claim.set_text(std::move(text));
    return claim;
  }

  Result<Check> verify(pb::Evidence cited) const {
    if (verified_.contains(key_of(cited))) return holds("Tripod cites it too");
    const verdict::Ask& ask = grounds_.finder.ask();
    if (cited.code().ends_with("...")) cited.mutable_code()->resize(cited.code().size() - 3);
    if (!cited.method().empty() && cited.code().empty()) {
      const pb::Answer found =
          TRIPOD_TRY(ask(agents::query_of(pb::Query::method, cited.method(), cited.origin())));
      for (const pb::MethodCode& code : found.methods()) {
        const std::optional<int> line = agents::line_of(code, cited.offset());
        if (line) cited.set_code(code.lines(*line).text());
      }
    }
    pb::Thread thread;
    thread.mutable_lead()->set_origin(cited.origin());
    *thread.mutable_claim()->add_evidence() = cited;
    const verdict::Problems problems =
        TRIPOD_TRY(verdict::verify_claim(thread, grounds_.techniques, ask));
    if (problems.empty()) return holds("that is " + thread.claim().evidence(0).code());
    return wrong(std::string(split_once(problems[0], ": ").second));
  }

  const Grounds& grounds_;
  std::set<std::string> verified_;
  std::set<std::string> indicators_;
  std::vector<pb::AuditedClaim> claims_;
};

}  // namespace

bool is_json(std::string_view text) {
  static const RE2 kStart(R"(^\s*(\[\s*)?\{\s*")");
  return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), kStart);
}

Result<std::vector<pb::AuditedClaim>> check_json(std::string_view text, const pb::Report& ours,
                                                 const Grounds& grounds) {
  const pb::Report report = TRIPOD_TRY(read(text, ours.sample().sha256()));
  Claims claims(ours, grounds);
  TRIPOD_TRY(claims.add_fact("sample", "Its SHA-256 is", Citation::hash, report.sample().sha256()));
  TRIPOD_TRY(claims.add_fact("app", "Its package is", Citation::name, report.app().package()));
  for (const std::string& permission : report.app().permissions()) {
    TRIPOD_TRY(claims.add_fact("app", "It requests", Citation::permission, permission));
  }
  for (const pb::Finding& finding : report.findings()) TRIPOD_TRY(claims.add_finding(finding));
  for (const pb::Technique& technique : report.techniques()) {
    TRIPOD_TRY(claims.add_fact("techniques", "It uses", Citation::technique, technique.id()));
  }
  for (const pb::Indicator& indicator : report.indicators()) {
    const Citation::Kind kind = indicator.type() == "url" ? Citation::url : Citation::text;
    TRIPOD_TRY(claims.add_fact("indicators", "It names", kind, indicator.value()));
  }
  return claims.take();
}

}  // namespace tripod::audit
