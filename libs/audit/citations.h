// Finds what a statement names: classes, methods, strings, hosts, permissions and the like.
#pragma once

#include <string>
#include <vector>

#include "audit/statements.h"
#include "proto/audit.pb.h"

namespace tripod::audit {

struct Cited {
  pb::Citation citation;
  // Only a name of something in the sample is written so. Otherwise it may be a plain word, a
  // product or a family of malware, and not finding it says nothing.
  bool is_certain = true;
  // It is said of another version or family, or is where to read more.
  bool is_aside = false;
  std::string denial;   // The words that deny it, if the citation is `denied`.
  std::string lead_in;  // The words between the citation before and this one.
  std::string after;    // Likewise up to the next.
};

// In the order of the text, and each once. Hosts and URLs are refanged.
std::vector<Cited> citations_in(const Statement& statement);

}  // namespace tripod::audit
