// An export's frames, the records in them, and a search as it is typed.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "fuzz/fuzzer.h"
#include "records/export_file.h"
#include "records/merge.h"
#include "records/search_plan.h"

void tripod::fuzz(const Buffer& input) {
  const std::string_view bytes = as_text(input.bytes());
  const UniqueFd file(memfd_create("export", 0));
  if (!write_all(file.get(), bytes) || lseek(file.get(), 0, SEEK_SET) != 0) std::abort();
  records::ExportReader reader(file.get());
  for (bool more = reader.begin().has_value(); more;) more = reader.next().has_value();

  const std::string text = to_utf8(bytes);
  pb::Search search;
  search.add_words(text);
  (void)records::plan_search(search);
  if (const auto period = store::parse_period(text); period && !store::is_timestamp(period->last))
    std::abort();

  // A frame's checksum would keep the fuzzer out of its message.
  pb::SampleRecords sample;
  if (sample.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    (void)records::check_records(sample);
  pb::Report& report = *sample.add_reports();
  report.mutable_app()->set_package(text);
  report.add_indicators()->set_type("url");
  report.mutable_indicators(0)->set_value(text);
  for (const pb::Report& each : sample.reports()) {
    for (const std::string& term : store::report_terms(each)) {
      if (!std::ranges::all_of(term, [](char c) { return c > '!' && c < '~'; })) std::abort();
    }
  }
}
