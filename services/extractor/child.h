// A confined child, as the process that started it sees it.
#pragma once

#include <filesystem>
#include <memory>

#include "base/file.h"
#include "extractor/channel.h"
#include "proto/extractor.pb.h"
#include "proto/settings.pb.h"

// Lets TRIPOD_TRY take an Outcome.
namespace tripod::detail {
template <class T>
T unwrap(tl::expected<T, pb::Failure>&& outcome) {
  if constexpr (!std::is_void_v<T>) return *std::move(outcome);
}
}  // namespace tripod::detail

namespace tripod::extractor {

// Like Result, for errors that say whose fault they are.
template <class T>
using Outcome = tl::expected<T, pb::Failure>;

tl::unexpected<pb::Failure> failure(pb::Failure::Cause cause, std::string_view message);

// All that it takes to start a child, but the sample.
struct ChildPlan {
  std::filesystem::path program;
  pb::ChildSetup setup;
  pb::ExtractorSettings limits;
  std::filesystem::path native_program;  // Takes over when `program` finds native code.
};

// For tripod-extractor-child, with only the built-in catalogue.
ChildPlan plain_plan(const pb::ExtractorSettings& limits);
// With the user's too. An error if a catalogue file under `settings.overrides` is wrong.
Result<ChildPlan> sample_plan(const pb::Settings& settings);
// For tripod-extractor-feed.
ChildPlan feed_plan(const pb::Settings& settings);

// The sample may have taken the child over, so nothing that it sends or fails to send can do more
// than fail the call. The kernel kills it when the thread that started it ends.
class Child {
 public:
  // Returns once the child has confined itself.
  static Outcome<std::unique_ptr<Child>> start(const ChildPlan& plan,
                                               const std::filesystem::path& sample);

  Child(UniqueFd sample, pb::ExtractorSettings limits);
  ~Child();

  // The first reply to `request`, which must be of the kind `expected`. It starts the time limit.
  // A child that finds native code is replaced by the plan's native program, which is asked
  // instead.
  Outcome<pb::ChildReply> ask(const pb::ChildRequest& request,
                              pb::ChildReply::OutcomeCase expected);
  // A further reply to the same request, within the same time limit.
  Outcome<pb::ChildReply> receive();

  Outcome<pb::Answer> answer(const pb::Query& query);

  // Ends the child for a reply that makes no sense.
  tl::unexpected<pb::Failure> reject();

 private:
  Outcome<pb::ChildReply> ask_native(const pb::ChildRequest& request,
                                     pb::ChildReply::OutcomeCase expected);
  // Ends the present process, if there is one.
  Outcome<void> launch(const std::filesystem::path& program, const pb::ChildSetup& setup);
  Result<> spawn(const std::filesystem::path& program);
  void start_clock();
  tl::unexpected<pb::Failure> explain(Channel::Status status);
  // Returns its status, from waitpid.
  int stop();

  UniqueFd sample_;
  pid_t pid_ = 0;
  UniqueFd socket_;
  Channel channel_{-1};
  std::optional<ChildPlan> plan_;  // Kept while its native program may still take over.
  pb::ExtractorSettings limits_;
};

}  // namespace tripod::extractor
