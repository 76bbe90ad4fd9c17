// Keeps the app's own Java package out of prompts, so that a copy under another name asks the same
// questions and is answered from the recorded calls.
#pragma once

#include <string>
#include <string_view>

#include "verdict/verifier.h"

namespace tripod::agents {

// Exchanges a package with `own.app`, both ways at once. Swapping twice changes nothing, so code
// that really is in `own.app` can still be read and cited.
class Alias {
 public:
  // `package` is verdict::own_package()'s. If it is empty, nothing is swapped.
  explicit Alias(std::string package) : package_(std::move(package)) {}

  // In dotted names and in descriptors.
  std::string swap(std::string_view text) const;
  // In every string, at any depth.
  void swap(google::protobuf::Message& message) const;

  template <class Message>
  Message swapped(Message message) const {
    swap(message);
    return message;
  }

  // Takes Queries, and gives Answers, under the alias. Both this and `ask` must outlive it.
  verdict::Ask around(const verdict::Ask& ask) const;

 private:
  std::string package_;
};

}  // namespace tripod::agents
