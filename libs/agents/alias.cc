#include "agents/alias.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/ascii.h"
#include "base/class_names.h"
#include "verdict/own_package.h"

namespace tripod::agents {
namespace {

bool in_name(std::string_view text, std::size_t at) {
  return at < text.size() && (is_alphanumeric(text[at]) || text[at] == '_');
}

std::string descriptor_prefix(std::string_view package) {
  std::string prefix = descriptor_of(package);
  prefix.back() = '/';
  return prefix;
}

}  // namespace

std::string Alias::swap(std::string_view text) const {
  if (package_.empty()) return std::string(text);
  // Each stands beside its counterpart.
  const std::array<std::string, 4> names = {package_, std::string(verdict::kOwnAlias),
                                            descriptor_prefix(package_),
                                            descriptor_prefix(verdict::kOwnAlias)};
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
      if (!text.substr(at).starts_with(name)) return false;
      const bool starts_name = at == 0 || (!in_name(text, at - 1) && text[at - 1] != '.');
      return name.ends_with('/') || (starts_name && !in_name(text, at + name.size()));
    });
    if (found == names.end()) {
      out += text[at++];
    } else {
      out += names[(found - names.begin()) ^ 1];
      at += found->size();
    }
  }
  return out;
}

void Alias::swap(google::protobuf::Message& message) const {
  if (package_.empty()) return;
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool is_text = field->cpp_type() == Field::CPPTYPE_STRING;
    if (!is_text && field->cpp_type() != Field::CPPTYPE_MESSAGE) continue;
    if (!field->is_repeated()) {
      is_text ? reflection.SetString(&message, field, swap(reflection.GetString(message, field)))
              : swap(*reflection.MutableMessage(&message, field));
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      is_text ? reflection.SetRepeatedString(&message, field, i,
                                             swap(reflection.GetRepeatedString(message, field, i)))
              : swap(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

verdict::Ask Alias::around(const verdict::Ask& ask) const {
  return [this, &ask](const pb::Query& query) -> Result<pb::Answer> {
    return swapped(TRIPOD_TRY(ask(swapped(query))));
  };
}

}  // namespace tripod::agents
