// A whole sample of any format, and what is embedded in it.
#include "apk/package.h"
#include "base/limits.h"
#include "fuzz/fuzzer.h"

namespace tripod {
namespace {

void exercise(apk::Package& package, unsigned depth) {
  package.code();
  package.layouts();
  require_sendable(package.app());
  for (const pb::Signer& signer : package.signers()) require_sendable(signer);
  for (const pb::FileEntry& file : package.files()) {
    require_sendable(file);
    package.read(file.name());
  }
  for (const std::string& name : package.embedded()) {
    const auto child = apk::open_embedded(package, name);
    if (child && depth < kMaxNesting) exercise(**child, depth + 1);
  }
  for (const pb::Anomaly& anomaly : package.notes().anomalies()) require_sendable(anomaly);
  for (const pb::Gap& gap : package.notes().gaps()) require_sendable(gap);
}

}  // namespace

void fuzz(const Buffer& input) {
  const apk::Opened opened = apk::open(input);
  if (const auto* package = std::get_if<0>(&opened)) exercise(**package, 0);
}

}  // namespace tripod
