#include "verdict/consensus.h"

#include <gmock/gmock.h>

#include "support/message.h"
#include "verdict/tool_check.h"

namespace tripod::verdict {
namespace {

using Claim = pb::Gauntlet::Claim;

// A letter for each vote: c confirms and r rejects in DEX code, and capitals in native code.
Claim::Outcome outcome_of(std::string_view letters) {
  Claim claim;
  for (const char letter : letters) {
    pb::Vote& vote = *claim.add_votes();
    vote.set_decision(std::tolower(letter) == 'c'   ? pb::Vote::confirm
                      : std::tolower(letter) == 'r' ? pb::Vote::reject
                                                    : pb::Vote::abstain);
    vote.mutable_at()->set_method(std::islower(letter) != 0 ? "La;->b()V" : "sub_10");
  }
  return tally(claim.votes());
}

TEST(Consensus, TheWorseHalfDecides) {
  EXPECT_EQ(outcome_of("aa"), Claim::unchecked);
  EXPECT_EQ(outcome_of("ca"), Claim::confirmed);
  EXPECT_EQ(outcome_of("cr"), Claim::contested);
  EXPECT_EQ(outcome_of("ra"), Claim::thrown_out);
  EXPECT_EQ(outcome_of("ccRR"), Claim::thrown_out);
}

pb::Vote::Decision checked(const std::string& evidence, const std::string& instruction) {
  pb::Answer listed;
  pb::CodeLine& line = *listed.add_methods()->add_lines();
  line.set_offset(4);
  line.set_text(instruction);
  const auto vote = test::must(
      check_with(test::parse<pb::ToolInfo>("has_addresses: true"),
                 test::parse<pb::Finding>("evidence: [{method: 'La;->b()V', " + evidence + "}]"),
                 [&listed](const pb::Query&) { return listed; }));
  return vote.value().decision();
}

TEST(Consensus, CodeAloneRejectsWhatTheListingContradicts) {
  const std::string sends = "offset: 4, api: 'LSms;->send()V'";
  EXPECT_EQ(checked(sends, "invoke-virtual {v0}, LSms;->send()V"), pb::Vote::confirm);
  EXPECT_EQ(checked(sends, "invoke-virtual {v0}, LSms;.send:()V"), pb::Vote::confirm);
  EXPECT_EQ(checked(sends, "invoke-virtual {v0}, Ljava/lang/reflect/Method;->invoke()V"),
            pb::Vote::confirm);
  EXPECT_EQ(checked(sends, "invoke-virtual {v0}, LSms;->resend()V"), pb::Vote::reject);
  EXPECT_EQ(checked("offset: 5", "nop"), pb::Vote::reject);
}

}  // namespace
}  // namespace tripod::verdict
