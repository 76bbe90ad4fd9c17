// What the client prints, and the exit status that follows from it.
#pragma once

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>

#include "proto/control.pb.h"
#include "render/document.h"
#include "render/terminal.h"

namespace tripod::client {

inline constexpr int kExitLabelReached = 1;
inline constexpr int kExitError = 2;

struct OutputOptions {
  bool json = false;
  bool verbose = false;
  pb::Verdict::Label fail_on = pb::Verdict::no_label;
  const render::Format* document = nullptr;  // Reports and digests then go into one of these.
};

// Results go to stdout, and all else to stderr. Any text may be a sample's.
class Output {
 public:
  explicit Output(const OutputOptions& options);

  // Where an HTML document gets the lines around those that it cites. Call it before any report.
  void fetch_code_with(render::FetchMethod fetch) { fetch_code_ = std::move(fetch); }

  void report(const pb::Report& report);
  // `fetch` gives the whole reports that a document needs.
  Result<> digest(const pb::Digest& digest, const render::FetchReport& fetch);
  // A line in text, but the whole report in JSON.
  void brief(const pb::Report& report);
  void listing(const pb::Listing& listing);
  void rescored(const pb::Rescored& change);
  void allowance(const pb::Allowance& allowance);
  void receipt(const pb::Receipt& receipt);
  void job(const pb::JobStatus& job);
  // `message` in JSON, or else `text`, which must be safe to print.
  void record(const google::protobuf::Message& message, std::string_view text);
  // Ends the document, if there is one. After nothing but errors it prints none.
  void finish();

  static void note(std::string_view text);
  void error(std::string_view text);
  void raise_status(int status) { exit_status_ = std::max(exit_status_, status); }

  // For a command that renders its own documents, and prints them with record().
  std::string_view format_name() const {
    return options_.document == nullptr ? "text" : options_.document->name;
  }
  const render::Style& style() const { return style_; }

  bool is_json() const { return options_.json; }
  bool is_text() const { return !options_.json && options_.document == nullptr; }
  // Whether results can no longer be written, so that there is no point in going on.
  bool is_broken() const { return broken_; }
  int exit_status() const { return exit_status_; }

 private:
  void print(std::string_view text);
  void judge(pb::Verdict::Label label);
  render::Document& document();

  OutputOptions options_;
  render::Style style_;
  render::FetchMethod fetch_code_;
  std::unique_ptr<render::Document> document_;
  std::set<std::string> documented_;  // A document holds each sample once.
  bool printed_ = false;
  bool broken_ = false;
  int exit_status_ = 0;
};

}  // namespace tripod::client
