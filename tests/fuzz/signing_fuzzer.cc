// The signing block and v1 signature files of an APK.
#include "apk/signers.h"
#include "fuzz/fuzzer.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  auto zip =
      archive::Zip::open(input, "", std::make_shared<archive::OutputBudget>(input.size()), notes);
  if (!zip) return;
  for (const pb::Signer& signer : apk::read_signers(*zip, notes)) require_sendable(signer);
}
