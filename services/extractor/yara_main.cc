// tripod-extractor-yara: the confined process that compiles the user's YARA rules, or runs them on
// one sample. It is a program of its own so that those who have no rules never load libyara.
#include <algorithm>
#include <map>
#include <set>

#include "apk/package.h"
#include "base/limits.h"
#include "base/text.h"
#include "extractor/contract.h"
#include "extractor/serve.h"
#include "extractor/yara_compiler.h"

namespace tripod::extractor {
namespace {

// What a report cites. Past these a rule still matches.
constexpr int kFilesCited = 8;
constexpr int kStringsCited = 4;
constexpr int kMaxGaps = 16;
constexpr std::int32_t kBytesQuoted = 40;

std::string strings_of(const YR_SCAN_CONTEXT& context, const YR_RULE& rule) {
  std::string text;
  int cited = 0;
  const YR_STRING* string = nullptr;
  yr_rule_strings_foreach((&rule), string) {
    const YR_MATCH* match = context.matches[string->idx].head;
    if (match == nullptr || match->is_private) continue;
    const Bytes data(match->data, std::min(match->data_length, kBytesQuoted));
    text += fmt::format("{}{} at {:#x}: {}", text.empty() ? "" : ", ", string->identifier,
                        match->base + match->offset, printable(as_text(data)));
    if (++cited == kStringsCited) break;
  }
  return text;
}

class Scan {
 public:
  explicit Scan(YR_RULES& rules) : rules_(rules) {}

  pb::YaraResult run(const Buffer& sample) && {
    scan(sample.bytes(), "");
    const apk::Opened opened = apk::open(sample);
    const auto* package = std::get_if<std::unique_ptr<apk::Package>>(&opened);
    if (package != nullptr) scan_members(**package, "", 0);
    return std::move(result_);
  }

 private:
  void scan_members(apk::Package& package, const std::string& prefix, unsigned depth) {
    // A bare DEX is its own only file.
    if (package.format() == pb::Sample::dex) return;
    const std::vector<std::string> apps = package.embedded();
    std::set<std::string> archives(apps.begin(), apps.end());
    for (const pb::FileEntry& file : package.files()) {
      if (file.type() == "zip") archives.insert(file.name());
      const Result<Buffer> content = package.read(file.name());
      content ? scan(content->bytes(), prefix + file.name())
              : skip(prefix + file.name(), content.error().message);
    }
    for (const std::string& name : archives) {
      const auto child = depth < kMaxNesting ? apk::open_embedded(package, name)
                                             : fail("it is nested more than {} deep", kMaxNesting);
      child ? scan_members(**child, prefix + name + "!/", depth + 1)
            : skip(prefix + name, child.error().message);
    }
  }

  void scan(Bytes bytes, std::string file) {
    file_ = std::move(file);
    // libyara takes a null pointer for a block that cannot be read.
    const Bytes data = bytes.empty() ? as_bytes("") : bytes;
    const int code =
        yr_rules_scan_mem(&rules_, data.data(), data.size(),
                          SCAN_FLAGS_NO_TRYCATCH | SCAN_FLAGS_REPORT_RULES_MATCHING, take, this, 0);
    if (code != ERROR_SUCCESS) skip(file_, fmt::format("libyara failed with error {}", code));
  }

  static int take(YR_SCAN_CONTEXT* context, int message, void* data, void* scan) {
    auto& self = *static_cast<Scan*>(scan);
    if (message != CALLBACK_MSG_RULE_MATCHING) return CALLBACK_CONTINUE;
    const auto* rule = static_cast<const YR_RULE*>(data);
    if (++self.files_matched_[rule] > kFilesCited) return CALLBACK_CONTINUE;
    // Its meta passed when it was compiled.
    pb::YaraMatch& match = *self.result_.add_matches() = describe(*rule).value();
    match.set_file(self.file_);
    match.set_matched(strings_of(*context, *rule));
    return CALLBACK_CONTINUE;
  }

  void skip(const std::string& file, const std::string& why) {
    if (result_.gaps_size() > kMaxGaps) return;
    const bool is_last = result_.gaps_size() == kMaxGaps;
    pb::Gap& gap = *result_.add_gaps();
    gap.set_kind("yara");
    gap.set_where(is_last ? "" : file);
    gap.set_reason(is_last ? "YARA did not read further files"
                           : "YARA did not read it: " + to_utf8(why));
  }

  YR_RULES& rules_;
  std::string file_;
  std::map<const YR_RULE*, int> files_matched_;
  pb::YaraResult result_;
};

Result<pb::YaraResult> scan_sample(const pb::ChildSetup& setup) {
  const CompiledRules rules = TRIPOD_TRY(load_compiled(setup.compiled_yara()));
  return Scan(*rules).run(TRIPOD_TRY(Buffer::map(kSampleFd)));
}

Result<Handler> start(const pb::ChildSetup& setup) {
  if (yr_initialize() != ERROR_SUCCESS) return fail("libyara did not start");
  return [&setup](const pb::ChildRequest& /*request*/, const Reply& send) {
    auto result = setup.yara_sources().empty() ? scan_sample(setup) : compile_sources(setup);
    pb::ChildReply reply;
    result ? reply.mutable_yara()->Swap(&*result)
           : reply.set_error(to_utf8(result.error().message));
    send(reply);
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) { tripod::extractor::serve(argc, argv, tripod::extractor::start); }
