#include "extractor/yara.h"

#include "base/process.h"
#include "base/text.h"
#include "rules/yaml_files.h"

namespace tripod::extractor {
namespace {

namespace fs = std::filesystem;

// Leaves room in a frame for the rest of the message.
constexpr std::size_t kMaxSourceBytes = kMaxFrameBytes / 2;

Outcome<pb::YaraResult> run(const ChildPlan& plan, const fs::path& file) {
  const auto child = TRIPOD_TRY(Child::start(plan, file));
  pb::ChildRequest request;
  request.set_yara(true);
  return std::move(*TRIPOD_TRY(child->ask(request, pb::ChildReply::kYara)).mutable_yara());
}

}  // namespace

Result<std::vector<fs::path>> yara_files(const fs::path& folder) {
  return rules::files_under(folder, {".yar", ".yara"});
}

Result<std::optional<YaraRules>> compile_yara(const fs::path& folder,
                                              const pb::ExtractorSettings& limits) {
  const auto files = TRIPOD_TRY(yara_files(folder));
  if (files.empty()) return std::nullopt;
  ChildPlan plan{sibling_program("tripod-extractor-yara"), {}, limits};
  std::size_t bytes = 0;
  for (const fs::path& file : files) {
    pb::YaraSource& source = *plan.setup.add_yara_sources();
    source.set_name(to_utf8(file.lexically_relative(folder).native()));
    source.set_text(TRIPOD_TRY(read_file(file)));
    bytes += source.text().size();
    if (bytes > kMaxSourceBytes) {
      return fail("the YARA rules in {} are over {} MiB", folder.native(), kMaxSourceBytes >> 20);
    }
  }
  // Every child is given a file, though this one reads none.
  Outcome<pb::YaraResult> compiled = run(plan, files[0]);
  if (!compiled)
    return fail("the YARA rules in {}: {}", folder.native(), compiled.error().message());
  plan.setup.Clear();
  plan.setup.set_compiled_yara(std::move(*compiled->mutable_compiled()));
  return YaraRules{std::move(plan), {compiled->matches().begin(), compiled->matches().end()}};
}

Outcome<void> add_yara_matches(const ChildPlan& plan, const fs::path& sample, pb::Bundle& bundle) {
  Outcome<pb::YaraResult> result = run(plan, sample);
  if (result) {
    bundle.mutable_yara()->Swap(result->mutable_matches());
    bundle.mutable_gaps()->MergeFrom(result->gaps());
    return {};
  }
  if (result.error().cause() != pb::Failure::sample) return tl::unexpected(result.error());
  pb::Gap& gap = *bundle.add_gaps();
  gap.set_kind("yara");
  gap.set_reason("no YARA rule was applied: " + result.error().message());
  gap.set_main_logic(true);
  return {};
}

}  // namespace tripod::extractor
