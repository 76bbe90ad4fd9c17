#include "apk/manifest_values.h"

#include "base/text.h"

namespace tripod::apk {
namespace {

constexpr int kMaxShadowed = 200;

std::string_view clip(std::string_view text) { return text.substr(0, 100); }

// Whether no compiler would make `typed` of the source text `raw`.
bool contradicts(std::string_view raw, const Value& typed) {
  constexpr std::size_t kComparedBytes = 512;
  raw = raw.substr(0, kComparedBytes);
  if (typed.type == Value::kBoolean) return raw == (typed.data != 0 ? "false" : "true");
  if (typed.is_reference()) return !raw.empty() && raw.find('@') == std::string_view::npos;
  // The source text may keep escapes, quotes and spaces that compiling removed.
  return typed.type == Value::kString && raw != typed.text.substr(0, kComparedBytes) &&
         raw.find_first_of("\\\"' \t\n") == std::string_view::npos;
}

}  // namespace

std::optional<Value> ManifestValues::value(const XmlElement& element, attr::Known attribute) {
  const XmlAttribute* found = element.find(attribute.id);
  note_disguises(element, attribute, found);
  if (found == nullptr || found->value.type == Value::kNull) return std::nullopt;
  return resources_.resolve(found->value);
}

std::string ManifestValues::text(const XmlElement& element, attr::Known attribute,
                                 std::string_view otherwise) {
  const auto found = value(element, attribute);
  return found ? text_of(*found) : bounded(otherwise);
}

bool ManifestValues::flag(const XmlElement& element, attr::Known attribute, bool otherwise) {
  const auto found = value(element, attribute);
  if (found && found->type == Value::kString) {
    return found->text == "true" || found->text == "TRUE" || found->text == "1";
  }
  return found && found->is_integer() ? found->data != 0 : otherwise;
}

std::int32_t ManifestValues::number(const XmlElement& element, attr::Known attribute,
                                    std::int32_t otherwise) {
  const auto found = value(element, attribute);
  return found && found->is_integer() ? static_cast<std::int32_t>(found->data) : otherwise;
}

std::string ManifestValues::named(const XmlElement& element, std::string_view uri,
                                  std::string_view name) {
  const XmlAttribute* found = element.find(uri, name);
  if (found == nullptr) return "";
  note_raw_text(*found);
  return found->raw ? bounded(*found->raw) : text_of(resources_.resolve(found->value));
}

std::string ManifestValues::bounded(std::string_view text, std::size_t max_bytes) {
  const std::size_t size = std::min(text.size(), max_bytes);
  if (size < text_left_) {
    text_left_ -= size;
    return shorten(text, max_bytes);
  }
  if (std::exchange(text_left_, 0) != 0) {
    notes_.major_gap("limit", "the manifest holds more text than the limit");
  }
  return "";
}

void ManifestValues::shadow(std::string_view element, std::string_view name,
                            std::string_view reason) {
  if (app_.shadowed_elements_size() >= kMaxShadowed) return;
  pb::ShadowedElement& added = *app_.add_shadowed_elements();
  added.set_element(bounded(element));
  added.set_name(bounded(name));
  added.set_reason(std::string(reason));
}

std::string ManifestValues::text_of(Value value) {
  return value.type == Value::kString ? bounded(value.text) : value.to_text();
}

void ManifestValues::note_disguises(const XmlElement& element, attr::Known attribute,
                                    const XmlAttribute* found) {
  for (const XmlAttribute& other : element.attributes) {
    const bool looks_right = other.name == attribute.name && other.uri == kAndroidNamespace;
    if (&other == found) note_raw_text(other);
    if (&other == found ? looks_right : other.id != attribute.id && !looks_right) continue;

    const std::string what = fmt::format("android:{} of <{}>", attribute.name, clip(element.name));
    if (&other == found) {
      // Commercial shrinkers blank names and namespaces. None writes false ones.
      if (other.name.empty() || other.name == attribute.name) {
        notes_.quirk("manifest/attribute-name", what + " has lost its name or namespace");
      } else {
        notes_.tampering("manifest/attribute-name",
                         fmt::format("{} is written as {}", what, clip(other.name)));
      }
      continue;
    }
    const bool decoy = other.id != attribute.id;
    const std::string reason =
        what + (decoy ? " lacks its resource id" : " is repeated or out of order");
    notes_.tampering(decoy ? "manifest/attribute-id" : "manifest/attribute-order", reason,
                     pb::shadowed);
    shadow(element.name,
           other.value.type == Value::kString ? other.value.text : other.value.to_text(),
           to_utf8(reason));
  }
}

void ManifestValues::note_raw_text(const XmlAttribute& attribute) {
  if (!attribute.raw || !contradicts(*attribute.raw, attribute.value)) return;
  const Value& typed = attribute.value;
  notes_.tampering(
      "manifest/raw-value",
      fmt::format("{} has the value \"{}\" and the source text \"{}\"", clip(attribute.name),
                  typed.type == Value::kString ? std::string(clip(typed.text)) : typed.to_text(),
                  clip(*attribute.raw)));
}

}  // namespace tripod::apk
