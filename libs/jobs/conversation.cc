#include "jobs/conversation.h"

#include <algorithm>

#include "jobs/machine.h"
#include "jobs/tasks.h"
#include "jobs/transcripts.h"
#include "verdict/threads.h"

namespace tripod::jobs {
namespace {

constexpr int kMaxQuestionsKept = 200;

}  // namespace

std::string conversation_id(const std::string& sha256, const pb::ModelSettings& model) {
  return job_id(sha256, model) + "-ask";
}

Result<> add_question(const pb::ConversationRequest& request, pb::Job& job) {
  if (request.model().url().empty()) return fail("a question needs a model");
  if (request.question().size() > kMaxQuestionBytes) {
    return fail("a question may have at most {} bytes", kMaxQuestionBytes);
  }
  auto& inquiries = *job.mutable_inquiries();
  if (std::ranges::count(inquiries, request.asked(), &pb::Inquiry::asked) > 0) return {};
  if (job.state() == pb::Job::running) {
    return fail("an earlier question is still being answered; wait, or run 'tripod cancel {}'",
                job.sha256().substr(0, 12));
  }
  if (!inquiries.empty() && inquiries.rbegin()->next() != pb::Inquiry::finished) {
    inquiries.RemoveLast();
  }
  const int kept = request.forget() ? 0 : std::min(inquiries.size(), kMaxQuestionsKept - 1);
  inquiries.DeleteSubrange(0, inquiries.size() - kept);
  for (pb::Inquiry& ended : inquiries) {
    ended.mutable_thread()->clear_transcript();
    ended.mutable_thread()->clear_earlier();
    ended.mutable_thread()->clear_lead();
  }
  pb::Inquiry& inquiry = *inquiries.Add();
  inquiry.set_question(request.question());
  inquiry.set_asked(request.asked());
  inquiry.set_allowance(request.model().sample_tokens());

  job.set_id(conversation_id(request.sha256(), request.model()));
  job.set_sha256(request.sha256());
  job.set_conversation(true);
  *job.mutable_model() = request.model();
  job.mutable_model()->clear_key();
  begin_run(job, request.model().fresh());
  job.mutable_sighting()->set_name("a question");
  job.mutable_sighting()->set_time(request.asked());
  job.set_queued(request.asked());
  return {};
}

pb::Exchange exchange_of(const pb::Job& job, const pb::Inquiry& inquiry) {
  pb::Exchange exchange = verdict::exchange_of(inquiry.thread());
  exchange.set_asked(inquiry.asked());
  exchange.set_model(job.model().name());
  exchange.set_tokens(inquiry.spent());
  return exchange;
}

pb::Conversation conversation_of(const pb::Job& job) {
  pb::Conversation conversation;
  *conversation.mutable_job() = status_of(job);
  for (const pb::Inquiry& inquiry : job.inquiries()) {
    if (inquiry.next() == pb::Inquiry::finished) {
      *conversation.add_exchanges() = exchange_of(job, inquiry);
    }
  }
  return conversation;
}

}  // namespace tripod::jobs
