// Reports as one document, in any of the formats that are files and not lines.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::pb {
class Digest;
class MethodCode;
class Report;
}  // namespace tripod::pb

namespace tripod::render {

// A method of a sample, or of the app at `origin` inside it. HTML shows the lines around each cited
// one. If this fails or is empty, it shows only those that the Report holds.
using FetchMethod = std::function<Result<pb::MethodCode>(
    const std::string& sha256, const std::string& origin, const std::string& method)>;

using FetchReport = std::function<Result<pb::Report>(const std::string& sha256)>;

struct Sources {
  FetchMethod method;
  const pb::Digest* digest = nullptr;  // If the document is a batch's. It outlives the document.
};

// Written in pieces, so that memory does not grow with the number of samples. The pieces join into
// one valid document, whatever that number is. The same reports give the same bytes.
class Document {
 public:
  virtual ~Document() = default;

  // The next piece, which may be empty.
  virtual std::string add(const pb::Report& report) = 0;
  virtual std::string finish() = 0;

  // How many of its digest's samples it takes whole, from the worst down.
  virtual int reports_wanted(const pb::Digest& digest) const;
};

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string_view media_type;
  std::unique_ptr<Document> (*make)(const Sources& sources);
};

std::span<const Format> document_formats();
// Null if it is not one of those.
const Format* find_format(std::string_view name);
// What --format may be for reports and digests: text, json, and those.
std::vector<std::string> report_formats();

// The whole document of `sources.digest`. It stops early if `write` returns false.
Result<> write_batch(const Format& format, const Sources& sources, const FetchReport& fetch,
                     const std::function<bool(std::string_view)>& write);

std::unique_ptr<Document> make_markdown(const Sources& sources);
std::unique_ptr<Document> make_html(const Sources& sources);
std::unique_ptr<Document> make_csv(const Sources& sources);
std::unique_ptr<Document> make_stix(const Sources& sources);
std::unique_ptr<Document> make_misp(const Sources& sources);
std::unique_ptr<Document> make_navigator(const Sources& sources);

}  // namespace tripod::render
