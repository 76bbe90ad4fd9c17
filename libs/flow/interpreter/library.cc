#include "flow/interpreter/library.h"

#include <algorithm>

#include "flow/interpreter/codecs.h"

namespace tripod::flow::interpreter {
namespace {

// The platform's classes win over an app's of the same name, as they do on a device.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kClasses = {{
    {"android/text", "TextUtils"},
    {"android/util", "Base64|Log"},
    {"java/io", "ByteArrayOutputStream"},
    {"java/lang",
     "Boolean|Byte|CharSequence|Character|Class|Exception|Integer|LinkageError|Long|Math|Number|"
     "Object|RuntimeException|Short|StackTraceElement|String|StringBuffer|StringBuilder|System|"
     "Thread|Throwable"},
    {"java/math", "BigInteger"},
    {"java/net", "URLDecoder"},
    {"java/nio/charset", "Charset|StandardCharsets"},
    {"java/security", "Key|MessageDigest|SecureRandom|spec/AlgorithmParameterSpec|spec/KeySpec"},
    {"java/util", "Arrays|Base64|Base64$Decoder|Locale|Objects|Random"},
    {"javax/crypto", "Cipher|SecretKey|SecretKeyFactory"},
    {"javax/crypto/spec",
     "DESKeySpec|DESedeKeySpec|GCMParameterSpec|IvParameterSpec|PBEKeySpec|SecretKeySpec"},
}};

template <class Accept>
bool any_alternative(std::string_view list, Accept accept) {
  while (true) {
    const std::size_t bar = list.find('|');
    if (accept(list.substr(0, bar))) return true;
    if (bar == std::string_view::npos) return false;
    list.remove_prefix(bar + 1);
  }
}

bool is_among(std::string_view name, std::string_view list) {
  return any_alternative(list, [&](std::string_view one) { return one == name; });
}

}  // namespace

Library::Library(const program::Program& program)
    : program_(program), names_(program.type_count()) {
  for (const auto& entry : kClasses) {
    const std::string_view package = entry.first;
    any_alternative(entry.second, [&](std::string_view name) {
      const TypeId type = program.find_type(fmt::format("L{}/{};", package, name));
      if (type) names_[type.value] = name.substr(name.find('/') + 1);
      return false;
    });
  }
}

std::string_view Library::owner_of(MethodId method) const {
  const TypeId owner = program_.method(method).owner;
  return program_.descriptor(owner).starts_with('[') ? "Array" : simple_name(owner);
}

const Model* Library::search(MethodId method, std::string_view owner) const {
  const program::Method& named = program_.method(method);
  const std::span<const TypeId> types = program_.parameters(named.proto);
  if (types.size() > 5) return nullptr;
  std::string parameters;
  for (const TypeId type : types) {
    if (!parameters.empty()) parameters += ',';
    const std::string_view descriptor = program_.descriptor(type).substr(0, 64);
    parameters += simple_name(type).empty() ? descriptor : simple_name(type);
  }
  const std::string_view name = program_.text(named.name);
  for (const std::span<const Model> models : {string_models(), builder_models(), number_models(),
                                              array_models(), crypto_models(), runtime_models()}) {
    for (const Model& model : models) {
      if (is_among(name, model.names) && is_among(owner, model.owners) &&
          is_among(parameters, model.parameters)) {
        return &model;
      }
    }
  }
  return name == "getClass" && owner != "Object" ? search(method, "Object") : nullptr;
}

const Model* Library::find(MethodId method, std::string_view owner) {
  if (owner.empty()) return nullptr;
  auto& known = found_[method.value];
  for (const auto& [known_owner, model] : known) {
    if (known_owner == owner) return model;
  }
  return known.emplace_back(owner, search(method, owner)).second;
}

Value Library::static_field(FieldId field, Heap& heap) const {
  const std::string_view owner = simple_name(program_.field(field).owner);
  const std::string_view name = program_.text(program_.field(field).name);
  if (owner == "Locale" && is_among(name, "ROOT|US|ENGLISH")) {
    return Value::of(heap.make(Object::Kind::kConstant, "Locale"));
  }
  if (owner != "StandardCharsets") return {};
  const std::optional<Charset> charset = find_charset(widen(name));
  Object* object = charset ? heap.make(Object::Kind::kConstant, "Charset") : nullptr;
  if (object != nullptr) object->number = static_cast<int>(*charset);
  return Value::of(object);
}

}  // namespace tripod::flow::interpreter
