#include "apk/xml_resources.h"

#include "apk/attributes.h"

namespace tripod::apk {
namespace {

constexpr std::size_t kMaxNameBytes = 512;
constexpr std::size_t kMaxNames = 100'000;

void append_escaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    switch (c) {
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '&':
        out += "&amp;";
        break;
      case '"':
        out += "&quot;";
        break;
      default:
        out += c;
    }
  }
}

// The class and variation bits of android.text.InputType.
bool is_password(std::uint32_t input_type) {
  constexpr std::uint32_t kText = 0x081;
  constexpr std::uint32_t kVisibleText = 0x091;
  constexpr std::uint32_t kWebText = 0x0e1;
  constexpr std::uint32_t kNumber = 0x012;
  const std::uint32_t kind = input_type & 0xfff;
  return kind == kText || kind == kVisibleText || kind == kWebText || kind == kNumber;
}

void add_name(std::set<std::string, std::less<>>& names, std::string_view name) {
  if (name.empty() || name.size() > kMaxNameBytes || names.size() == kMaxNames) return;
  if (!names.contains(name)) names.emplace(name);
}

}  // namespace

std::string to_text(const XmlDocument& document, const Resources& resources,
                    std::size_t max_bytes) {
  std::string out;
  std::vector<const XmlElement*> open;
  for (const XmlElement& element : document.elements) {
    out.append(2 * open.size(), ' ') += '<';
    append_escaped(out, element.name);
    for (const XmlAttribute& attribute : element.attributes) {
      if (out.size() > max_bytes) break;
      out += attribute.id >> 24 == 1 ? " android:" : " ";
      append_escaped(
          out, attribute.name.empty() ? fmt::format("{:#010x}", attribute.id) : attribute.name);
      out += "=\"";
      append_escaped(out, resources.resolve(attribute.value).to_text());
      out += '"';
    }
    const bool is_empty = element.descendant_count == 0 && element.text.empty();
    out += is_empty ? "/>" : ">";
    append_escaped(out, element.text);
    out += '\n';
    if (!is_empty) open.push_back(&element);
    while (!open.empty() && open.back() + open.back()->descendant_count == &element) {
      if (out.size() > max_bytes) break;
      out.append(2 * (open.size() - 1), ' ') += "</";
      append_escaped(out, open.back()->name);
      out += ">\n";
      open.pop_back();
    }
    if (out.size() > max_bytes) break;
  }
  return out;
}

void LayoutReader::add(const XmlDocument& layout) {
  const auto add_class = [&](std::string_view name) {
    if (name.substr(0, kMaxNameBytes).find('.') != std::string_view::npos) add_name(classes_, name);
  };
  for (const XmlElement& element : layout.elements) {
    add_class(element.name);
    add_class(value_of(element.find("", "class")).text);
    add_class(value_of(element.find(attr::kFragment.id)).text);
    if (element.name == "fragment" || element.name == "dialog" ||
        element.name.ends_with("FragmentContainerView")) {
      add_class(value_of(element.find(attr::kName.id)).text);
    }
    add_name(click_handlers_, value_of(element.find(attr::kOnClick.id)).text);

    const XmlAttribute* id = element.find(attr::kId.id);
    if (id == nullptr || !id->value.is_reference()) continue;
    const Value password = value_of(element.find(attr::kPassword.id));
    const Value input_type = value_of(element.find(attr::kInputType.id));
    if ((password.is_integer() && password.data != 0) ||
        (input_type.is_integer() && is_password(input_type.data))) {
      password_ids_.insert(id->value.data);
    }
  }
}

LayoutFacts LayoutReader::finish() const {
  return {{click_handlers_.begin(), click_handlers_.end()},
          {classes_.begin(), classes_.end()},
          {password_ids_.begin(), password_ids_.end()}};
}

Value LayoutReader::value_of(const XmlAttribute* attribute) const {
  return attribute == nullptr ? Value() : resources_.resolve(attribute->value);
}

}  // namespace tripod::apk
