#include "extractor/admission.h"

#include <sys/stat.h>

#include "base/limits.h"
#include "extractor/child.h"

namespace tripod::extractor {
namespace {

Outcome<pb::Extraction> identify(int fd, const pb::ExtractorSettings& limits, bool briefly) {
  const auto child =
      TRIPOD_TRY(Child::start(plain_plan(limits), fmt::format("/proc/self/fd/{}", fd)));
  pb::ChildRequest request;
  briefly ? request.set_identify(true) : request.set_extract(true);
  return TRIPOD_TRY(child->ask(request, pb::ChildReply::kExtraction)).extraction();
}

}  // namespace

Result<bool> is_feed(int fd, const pb::ExtractorSettings& limits) {
  const Outcome<pb::Extraction> found = identify(fd, limits, true);
  if (found) return found->feed();
  // What stops the reader here will stop it again, and be reported, when the file is analysed.
  if (found.error().cause() == pb::Failure::sample) return false;
  return fail("{}", found.error().message());
}

Result<> check_size(int fd, const pb::ExtractorSettings& limits) {
  struct stat status{};
  if (fstat(fd, &status) != 0) return fail_errno("cannot read");
  if (static_cast<std::uint64_t>(status.st_size) <= kMaxAppBytes) return {};
  const Outcome<pb::Extraction> found = identify(fd, limits, false);
  if (found && found->feed()) return {};
  return fail("{}; only a feed archive may pass the limit of {} GiB",
              found ? "it is " + found->unsupported().description() : found.error().message(),
              kMaxAppBytes >> 30);
}

}  // namespace tripod::extractor
