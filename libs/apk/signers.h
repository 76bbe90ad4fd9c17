// Who signed an APK, or claims to have.
#pragma once

#include <vector>

#include "archive/zip.h"

namespace tripod::apk {

// One Signer for each certificate. A v1 signature is never checked, so it only makes a claim.
std::vector<pb::Signer> read_signers(archive::Zip& zip, Notes& notes);

// A signer of the base stays verified only if it has signed the split called `label` too.
void require_same_signers(std::vector<pb::Signer>& base, const std::vector<pb::Signer>& split,
                          std::string_view label, Notes& notes);

}  // namespace tripod::apk
