// MalEval's names for behaviours and for kinds of malware.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace tripod::rules {

inline constexpr auto kBehaviours = std::to_array<std::string_view>(
    {"Privacy Stealing", "SMS/CALL", "Remote Control", "Bank Stealing", "Ransom",
     "Abusing Accessibility", "Privilege Escalation", "Stealthy Download", "Ads", "Miner",
     "Tricky Behavior", "Premium Service"});

// The most specific first: a banker spies too, and nearly everything is a trojan.
inline constexpr auto kCategories = std::to_array<std::string_view>(
    {"ransomware", "banker", "rootkit", "spyware", "adware", "trojan"});

inline bool is_behaviour(std::string_view name) {
  return std::ranges::find(kBehaviours, name) != kBehaviours.end();
}

inline bool is_category(std::string_view name) {
  return std::ranges::find(kCategories, name) != kCategories.end();
}

}  // namespace tripod::rules
