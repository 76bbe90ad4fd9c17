# Writes `output`, a source file in which `function` returns the bytes of `file`.
file(READ ${file} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${output} "#include <string_view>
namespace tripod::embedded {
std::string_view ${function}() {
  static const char kBytes[] = \"${escaped}\";
  return {kBytes, sizeof kBytes - 1};
}
}
")
