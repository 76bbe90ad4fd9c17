// The attributes of a manifest, with the values that the device finds in them.
#pragma once

#include <string>

#include "apk/attributes.h"
#include "apk/resources.h"
#include "apk/xml.h"

namespace tripod::apk {

// Follows references, and notes each attribute that would show another tool something else.
class ManifestValues {
 public:
  // What Android passes over is listed in `app`.
  ManifestValues(const Resources& resources, const FileNotes& notes, pb::App& app)
      : resources_(resources), notes_(notes), app_(app) {}

  std::optional<Value> value(const XmlElement& element, attr::Known attribute);
  std::string text(const XmlElement& element, attr::Known attribute,
                   std::string_view otherwise = "");
  bool flag(const XmlElement& element, attr::Known attribute, bool otherwise);
  std::int32_t number(const XmlElement& element, attr::Known attribute, std::int32_t otherwise);

  // Android finds a few attributes by name, and then prefers their source text.
  std::string named(const XmlElement& element, std::string_view uri, std::string_view name);

  // `text`, within the bounds on one value and on all that a manifest may yield. Many elements can
  // share one long string.
  std::string bounded(std::string_view text, std::size_t max_bytes = kMaxValueBytes);

  void shadow(std::string_view element, std::string_view name, std::string_view reason);

 private:
  static constexpr std::size_t kMaxValueBytes = 4096;

  std::string text_of(Value value);
  void note_disguises(const XmlElement& element, attr::Known attribute, const XmlAttribute* found);
  void note_raw_text(const XmlAttribute& attribute);

  const Resources& resources_;
  const FileNotes& notes_;
  pb::App& app_;
  std::size_t text_left_ = std::size_t{8} << 20;
};

}  // namespace tripod::apk
