#include "binary/jni.h"

#include <algorithm>

namespace tripod::binary {
namespace {

using program::MethodId;

constexpr std::size_t kMaxRegistrars = 32;
constexpr std::size_t kMaxRegistrarBytes = 16 << 10;
constexpr std::size_t kMaxNamesakes = 64;

// As the JNI specification escapes a name, from Modified UTF-8.
std::string mangle(std::string_view text) {
  std::string mangled;
  for (std::size_t at = 0; at < text.size();) {
    std::uint32_t unit = static_cast<std::uint8_t>(text[at++]);
    const int more = unit >= 0xe0 ? 2 : unit >= 0xc0 ? 1 : 0;
    if (more > 0) unit &= more == 2 ? 0x0f : 0x1f;
    for (int i = 0; i < more && at < text.size(); ++i) unit = unit << 6 | (text[at++] & 0x3f);
    const std::size_t escape =
        unit < 128 ? std::string_view("_;[").find(static_cast<char>(unit)) : text.npos;
    if (unit < 128 && std::isalnum(static_cast<int>(unit)) != 0) {
      mangled += static_cast<char>(unit);
    } else if (unit == '/') {
      mangled += '_';
    } else {
      mangled +=
          escape != text.npos ? fmt::format("_{}", escape + 1) : fmt::format("_0{:04x}", unit);
    }
  }
  return mangled;
}

struct Declaration {
  MethodId id;
  std::string_view owner;  // pkg/Class
  std::string_view name;
  std::string parameters;
  std::string signature;
};

Declaration declaration_of(const program::Program& program, MethodId id) {
  const program::Method& method = program.method(id);
  std::string_view owner = program.descriptor(method.owner);
  if (owner.size() > 2) owner = owner.substr(1, owner.size() - 2);
  Declaration declared{id, owner, program.text(method.name)};
  for (const program::TypeId type : program.parameters(method.proto))
    declared.parameters += program.descriptor(type);
  declared.signature = fmt::format("({}){}", declared.parameters,
                                   program.descriptor(program.return_type(method.proto)));
  return declared;
}

class Binder {
 public:
  Binder(const program::Program& program, std::span<const MethodId> methods, LoadedBinary& library)
      : library_(library), image_(library.image()) {
    for (const native::Symbol& symbol : image_.exports) {
      if (symbol.name.starts_with("Java_")) exports_.emplace(symbol.name, symbol.address);
    }
    for (const MethodId method : methods) {
      Declaration declared = declaration_of(program, method);
      if (!bind_export(declared) && unbound_.count(declared.name) < kMaxNamesakes)
        unbound_.emplace(declared.name, std::move(declared));
    }
  }

  std::vector<JniBinding> bind() && {
    if (!unbound_.empty()) {
      read_tables();
      read_stacks();
    }
    std::ranges::stable_sort(bindings_, {}, &JniBinding::method);
    bindings_.erase(std::ranges::unique(bindings_, {},
                                        [](const JniBinding& binding) {
                                          return std::pair(binding.method, binding.function);
                                        })
                        .begin(),
                    bindings_.end());
    return std::move(bindings_);
  }

 private:
  bool add(MethodId method, Address address, bool registered) {
    const FunctionId function = library_.code().starting_at(address);
    if (function != kNoFunction) bindings_.push_back({method, function, registered});
    return function != kNoFunction;
  }

  bool bind_export(const Declaration& declared) {
    if (exports_.empty()) return false;
    const std::string name =
        fmt::format("Java_{}_{}", mangle(declared.owner), mangle(declared.name));
    auto found = exports_.find(name);
    if (found == exports_.end()) found = exports_.find(name + "__" + mangle(declared.parameters));
    return found != exports_.end() && add(declared.id, found->second, false);
  }

  bool is_named_in_library(std::string_view owner) {
    const auto [entry, is_new] = owners_.try_emplace(owner);
    if (is_new) {
      entry->second = std::ranges::any_of(image_.data, [&](const native::Region& data) {
        return as_text(data.content).find(owner) != owner.npos;
      });
    }
    return entry->second;
  }

  // A JNINativeMethod does not say of which class it is. Where several fit, the library must name
  // it.
  void bind_entry(Address name, Address signature, Address function) {
    const std::string_view text = image_.name_at(signature);
    if (!text.starts_with('(')) return;
    std::vector<const Declaration*> fitting;
    for (auto [entry, end] = unbound_.equal_range(image_.name_at(name)); entry != end; ++entry) {
      if (entry->second.signature == text) fitting.push_back(&entry->second);
    }
    for (const Declaration* declared : fitting) {
      if (fitting.size() == 1 || is_named_in_library(declared->owner))
        add(declared->id, function, true);
    }
  }

  void read_tables() {
    const std::size_t word = image_.word;
    for (const native::Region& data : image_.data) {
      if (!data.writable) continue;
      const Address end = data.address + data.content.size();
      for (Address slot = data.address + -data.address % word; slot + 3 * word <= end;
           slot += word) {
        const auto signature = image_.pointer_at(slot + word);
        if (!signature || image_.number_at(*signature, 1) != '(') continue;
        bind_entry(image_.pointer_at(slot).value_or(0), *signature,
                   image_.pointer_at(slot + 2 * word).value_or(0));
      }
    }
  }

  // A compiler may build a short table on the stack.
  void read_stacks() {
    std::set<FunctionId> registrars;
    for (const native::Reference& reference : library_.code().references()) {
      if (reference.kind != native::Reference::Kind::kData || registrars.size() == kMaxRegistrars)
        continue;
      const native::Region* data = native::find_region(image_.data, reference.to);
      if (data != nullptr && unbound_.contains(image_.name_at(reference.to)))
        registrars.insert(library_.code().holding(reference.from));
    }
    native::Tracer& tracer = library_.tracer();
    for (const FunctionId function : registrars) {
      if (library_.code().body(function).size > kMaxRegistrarBytes) continue;
      const native::Trace trace = tracer.glance(function, tracer.decode(function), true);
      for (const auto& [address, note] : trace.notes) {
        for (std::size_t i = 0; i + 3 <= note.table.size(); i += 3)
          bind_entry(note.table[i], note.table[i + 1], note.table[i + 2]);
      }
    }
  }

  LoadedBinary& library_;
  const native::Image& image_;
  std::map<std::string_view, Address, std::less<>> exports_;
  std::multimap<std::string_view, Declaration> unbound_;  // By name.
  std::map<std::string_view, bool> owners_;
  std::vector<JniBinding> bindings_;
};

}  // namespace

std::vector<MethodId> native_methods(const program::Program& program) {
  std::vector<MethodId> methods;
  for (const program::Class& defined : program.classes()) {
    for (const dex::DefinedMethod& method : defined.methods) {
      if ((method.access & dex::kNative) != 0) methods.push_back({method.index});
    }
  }
  return methods;
}

std::vector<JniBinding> bind_jni(const program::Program& program, std::span<const MethodId> methods,
                                 LoadedBinary& library) {
  return Binder(program, methods, library).bind();
}

std::optional<std::uint32_t> jni_argument(const program::Program& program, MethodId method,
                                          std::uint32_t slot, const native::Image& image) {
  // The JNIEnv comes first, and then the object or its class.
  if ((program.definition(method)->access & dex::kStatic) == 0 && slot-- == 0) return 1;
  std::uint32_t argument = 2;
  for (const program::TypeId type : program.parameters(program.method(method).proto)) {
    const std::string_view descriptor = program.descriptor(type);
    const bool is_apart = image.word == 8 && (descriptor == "F" || descriptor == "D");
    const bool is_double = image.word == 4 && (descriptor == "J" || descriptor == "D");
    if (is_double && image.arch == native::Arch::kArm) argument += argument % 2;
    if (slot-- == 0)
      return is_apart || argument >= native::kPlainArguments ? std::nullopt
                                                             : std::optional(argument);
    argument += is_apart ? 0 : is_double ? 2 : 1;
  }
  return std::nullopt;
}

}  // namespace tripod::binary
