// The APK Signing Block: signature schemes v2, v3 and v3.1.
#pragma once

#include <string>
#include <vector>

#include "archive/zip.h"

namespace tripod::apk {

struct BlockSigner {
  std::string_view scheme;
  Bytes certificate;  // DER, within the archive's file. Empty if the signer is too damaged to say.
  std::string problem;  // Empty if its signature and the digest of the whole file both hold.
};

// The signers of every scheme, in the order v2, v3, v3.1. None if there is no block.
std::vector<BlockSigner> verify_signing_block(const archive::Zip& zip, Notes& notes);

}  // namespace tripod::apk
