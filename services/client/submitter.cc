#include "client/submitter.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "base/text.h"
#include "extractor/admission.h"
#include "store/disk.h"
#include "store/samples.h"
#include "store/shard.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

// Without moving its position.
Result<std::string> hash_of(int fd) {
  Sha256 hash;
  std::array<std::uint8_t, 1 << 17> block;
  for (off_t offset = 0;;) {
    const ssize_t size = TEMP_FAILURE_RETRY(pread(fd, block.data(), block.size(), offset));
    if (size < 0) return fail_errno("cannot read");
    if (size == 0) return hash.finish();
    hash.add(Bytes(block).first(size));
    offset += size;
  }
}

std::uint64_t size_of(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_size : 0;
}

}  // namespace

Result<Submitter::Outcome> Submitter::submit(const Input& input) {
  const auto refused = [](const Error& error) { return Outcome{.error = error.message}; };
  const Result<UniqueFd> file = open_input(input);
  if (!file) return refused(file.error());
  const Result<Share> share = share_of(file->get());
  if (!share) return refused(share.error());
  if (*share == Share::kNone) return Outcome{};
  const Result<> fits = extractor::check_size(file->get(), settings_.extractor());
  if (!fits) return refused(fits.error());
  TRIPOD_TRY(session_.prepare());
  if (const Result<> room = store::check_reserve(settings_, size_of(file->get())); !room) {
    return Outcome{.error = room.error().message, .full = !store::check_reserve(settings_)};
  }
  const auto stored = store::add_sample(settings_.data_dir(), file->get());
  if (!stored) return refused(stored.error());
  pb::Sample sample;
  sample.set_sha256(stored->sha256);
  sample.set_size(stored->size);
  return Outcome{TRIPOD_TRY(enqueue(input, sample, *share))};
}

Result<Submitter::Share> Submitter::share_of(int fd) const {
  if (request_.shard.count() <= 1) return Share::kWhole;
  if (lseek(fd, 0, SEEK_CUR) < 0)
    return fail("--shard reads each file twice, so it cannot take a pipe");
  if (TRIPOD_TRY(extractor::is_feed(fd, settings_.extractor()))) return Share::kSomeMembers;
  return store::in_shard(request_.shard, TRIPOD_TRY(hash_of(fd))) ? Share::kWhole : Share::kNone;
}

Result<> Submitter::use_record_as_asked(const pb::Welcome& daemon,
                                        pb::Submission& submission) const {
  if (request_.fresh && request_.replay) return fail("--fresh and --replay exclude each other");
  if (!submission.has_model() && !daemon.automatic()) {
    *submission.mutable_model() = daemon.settings().model();
  }
  if (submission.model().url().empty()) {
    return request_.fresh ? Result<>() : fail("--replay needs the --model-url that was used");
  }
  submission.mutable_model()->set_fresh(request_.fresh);
  submission.mutable_model()->set_replay(request_.replay);
  return {};
}

Result<pb::Receipt> Submitter::enqueue(const Input& input, const pb::Sample& sample, Share share) {
  const pb::Welcome& daemon = TRIPOD_TRY(session_.connection())->daemon();
  if (!std::exchange(met_daemon_, true)) {
    if (const Result<> same = session_.check_settings(daemon); !same)
      Output::note(same.error().message);
    if (settings_.retention().reserve_mib() == 0)
      *settings_.mutable_retention() = daemon.settings().retention();
  }
  pb::Request request;
  pb::Submission& submission = *request.mutable_submit();
  submission.set_sha256(sample.sha256());
  submission.set_bulk(!request_.batch.empty());
  submission.mutable_sighting()->set_time(store::timestamp());
  submission.mutable_sighting()->set_name(to_utf8(input.path));
  submission.mutable_sighting()->set_batch(request_.batch);
  if (share == Share::kSomeMembers) *submission.mutable_shard() = request_.shard;
  if (request_.rules_only || !settings_.model().url().empty()) {
    *submission.mutable_model() = settings_.model();
    submission.mutable_model()->clear_key();
    if (request_.rules_only) submission.mutable_model()->clear_url();
  }
  if (!submission.has_model() && settings_.model().profile() == pb::ModelSettings::deep) {
    if (daemon.automatic() || daemon.settings().model().url().empty()) {
      return fail("the deep profile needs a model: give --model-url, or run 'tripod model pull'");
    }
    *submission.mutable_model() = daemon.settings().model();
    submission.mutable_model()->set_profile(pb::ModelSettings::deep);
  }
  if (request_.fresh || request_.replay) TRIPOD_TRY(use_record_as_asked(daemon, submission));
  pb::Receipt receipt;
  *receipt.mutable_job() = TRIPOD_TRY(session_.call(request)).job();
  *receipt.mutable_sample() = sample;
  return receipt;
}

}  // namespace tripod::client
