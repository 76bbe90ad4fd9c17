// Protobuf messages written as YAML, for tests that show their whole input.
#pragma once

#include <string_view>

#include "base/yaml.h"
#include "support/fixtures.h"

namespace tripod::test {

template <class Message>
Message parse(std::string_view yaml) {
  Message message;
  must(read_yaml(yaml, "test", message));
  return message;
}

}  // namespace tripod::test
