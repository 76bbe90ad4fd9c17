// What is known of library functions, in place of their code.
#pragma once

#include <functional>

#include "native/image.h"

namespace tripod::native {

// configs/native/models.yaml explains each field.
struct Model {
  std::vector<std::uint32_t> reads;
  std::optional<std::uint32_t> format;
  std::optional<std::uint32_t> writes;
  bool returns = false;
  std::string_view source;
  std::string_view sink;
  bool opens_socket = false;
  const Model* on_socket = nullptr;  // Stands in if the first argument is a socket.
  std::optional<std::uint32_t> looks_up;
  std::optional<std::uint32_t> starts;
  std::uint32_t arity = 0;
  std::uint32_t record_bytes = 0;
};

struct Models {
  // By api_name(), and JNI's as "JNIEnv.Name". Null if nothing is known.
  std::function<const Model*(std::string_view name)> of;
  // The function at a position in JNIEnv's table, as "JNIEnv.Name"; empty if it is of no interest.
  std::function<std::string_view(std::uint64_t position)> jni_function;
  // Likewise for a system call of Linux.
  std::function<std::string_view(Arch, std::uint64_t number)> system_call;
  // The name of an import that has only an ordinal; empty if it is not known.
  std::function<std::string_view(const Import&)> ordinal_name;
};

// A symbol without what a compiler or a C library adds to it: _send, __send_chk and send$UNIX2003
// are all send.
inline std::string_view api_name(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find_first_of("$@", 1));
  if (symbol.starts_with("__Z")) symbol.remove_prefix(1);
  if (symbol.starts_with("_Z")) return symbol;
  symbol.remove_prefix(std::min(symbol.find_first_not_of('_'), symbol.size()));
  for (const std::string_view prefix : {"libc_", "GI_", "isoc99_", "isoc23_"}) {
    if (symbol.starts_with(prefix)) symbol.remove_prefix(prefix.size());
  }
  // The checking forms of printf move their arguments, and so have models of their own.
  if (symbol.ends_with("_chk") && !symbol.ends_with("printf_chk")) symbol.remove_suffix(4);
  return symbol;
}

}  // namespace tripod::native
