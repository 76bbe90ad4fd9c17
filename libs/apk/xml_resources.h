// What the XML files among an app's resources say.
#pragma once

#include <set>
#include <string>

#include "apk/package.h"
#include "apk/resources.h"
#include "apk/xml.h"

namespace tripod::apk {

// `document` as indented XML with references resolved, ended early once it passes `max_bytes`.
std::string to_text(const XmlDocument& document, const Resources& resources, std::size_t max_bytes);

// Gathers facts from layouts, menus, preference screens and navigation graphs.
class LayoutReader {
 public:
  explicit LayoutReader(const Resources& resources) : resources_(resources) {}

  void add(const XmlDocument& layout);
  // Each list is distinct and sorted.
  LayoutFacts finish() const;

 private:
  Value value_of(const XmlAttribute* attribute) const;

  const Resources& resources_;
  std::set<std::string, std::less<>> click_handlers_;
  std::set<std::string, std::less<>> classes_;
  std::set<std::uint32_t> password_ids_;
};

}  // namespace tripod::apk
