// Tells systemd how tripodd does, if it asks to be told: see sd_notify(3).
#pragma once

#include <string>
#include <string_view>

#include "base/file.h"

namespace tripod::coordinator {

class Notifier {
 public:
  Notifier();

  // Such as "READY=1". It never blocks, and does nothing without a service manager.
  void tell(std::string_view state) const;

 private:
  std::string address_;
  UniqueFd socket_;
};

}  // namespace tripod::coordinator
