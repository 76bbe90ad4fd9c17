#include "render/document.h"

#include <algorithm>
#include <array>

#include "proto/batch.pb.h"

namespace tripod::render {
namespace {

constexpr auto kFormats = std::to_array<Format>({
    {"markdown", "md", "text/markdown; charset=utf-8", make_markdown},
    {"html", "html", "text/html; charset=utf-8", make_html},
    {"csv", "csv", "text/csv; charset=utf-8", make_csv},
    {"stix", "stix.json", "application/stix+json;version=2.1", make_stix},
    {"misp", "misp.json", "application/json", make_misp},
    {"navigator", "layer.json", "application/json", make_navigator},
});

}  // namespace

int Document::reports_wanted(const pb::Digest& digest) const { return digest.samples_size(); }

std::span<const Format> document_formats() { return kFormats; }

const Format* find_format(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &Format::name);
  return found == kFormats.end() ? nullptr : found;
}

std::vector<std::string> report_formats() {
  std::vector<std::string> names = {"text", "json"};
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

Result<> write_batch(const Format& format, const Sources& sources, const FetchReport& fetch,
                     const std::function<bool(std::string_view)>& write) {
  const std::unique_ptr<Document> document = format.make(sources);
  const int wanted = document->reports_wanted(*sources.digest);
  for (int i = 0; i < wanted; ++i) {
    const pb::Report report = TRIPOD_TRY(fetch(sources.digest->samples(i).sha256()));
    // It may have been pruned since the digest was made.
    if (report.has_sample() && !write(document->add(report))) return {};
  }
  write(document->finish());
  return {};
}

}  // namespace tripod::render
