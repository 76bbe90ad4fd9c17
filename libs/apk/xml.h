// Compiled XML, as a tree that is the same for an APK's encoding and an app bundle's.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "apk/chunk.h"
#include "apk/file_notes.h"
#include "base/buffer.h"

namespace tripod::apk {

inline constexpr std::string_view kAndroidNamespace = "http://schemas.android.com/apk/res/android";

struct XmlAttribute {
  std::string_view uri;
  std::string_view name;
  std::uint32_t id = 0;  // A resource id. Android goes by this, where there is one.
  // Android's one forward pass over the ids never stops here: a duplicate, or out of order.
  bool hidden = false;
  Value value;
  std::optional<std::string_view> raw;  // The source text, if the compiler kept it.
};

struct XmlElement {
  std::string_view name;
  std::string_view text;
  std::vector<XmlAttribute> attributes;
  // The elements inside this one. They follow it directly in XmlDocument::elements.
  std::uint32_t descendant_count = 0;

  // The framework attribute that Android finds under `id`, or null.
  const XmlAttribute* find(std::uint32_t id) const;
  // For the few attributes that Android finds by name.
  const XmlAttribute* find(std::string_view uri, std::string_view attribute_name) const;

  std::span<const XmlElement> descendants() const { return {this + 1, descendant_count}; }
  std::vector<const XmlElement*> children() const;
};

// Flat, so that no depth of nesting needs recursion. All text is valid UTF-8.
struct XmlDocument {
  std::vector<XmlElement> elements;  // In document order; never empty.
  std::shared_ptr<void> storage;     // Of the text.

  const XmlElement& root() const { return elements.front(); }
};

// Damage after the root element has begun keeps what came before it, and is a gap.
Result<XmlDocument> parse_binary_xml(const Buffer& file, const FileNotes& notes);

// Whether `head`, the start of a file of `file_size` bytes, has the sizes of binary XML.
bool may_be_binary_xml(Bytes head, std::uint64_t file_size);

}  // namespace tripod::apk
