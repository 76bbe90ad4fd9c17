#include "dex/opcodes.h"

#include <initializer_list>

namespace tripod::dex {
namespace {

using enum Op;
using enum Format;

constexpr std::uint8_t width_of(Format format) {
  if (format <= k10t) return 1;
  if (format <= k22c) return 2;
  if (format <= k3rc) return 3;
  return format == k51l ? 5 : 4;
}

// Fills the table in opcode order.
class TableBuilder {
 public:
  // One opcode for each entry of `variants`, which gives its register types.
  constexpr void add(Op op, Format format, std::initializer_list<std::string_view> variants,
                     Table table = Table::kNone) {
    for (const std::string_view types : variants) {
      OpcodeInfo& info = opcodes_[next_++];
      info = {op, format, width_of(format), table, {}, since_};
      types.copy(info.types.data(), info.types.size());
    }
  }

  constexpr void repeat(int count, Op op, Format format, std::string_view types) {
    for (int i = 0; i < count; ++i) add(op, format, {types});
  }

  constexpr void add_invokes(Format format) {
    for (Op op : {kInvokeVirtual, kInvokeSuper, kInvokeDirect, kInvokeStatic, kInvokeInterface}) {
      add(op, format, {""}, Table::kMethod);
    }
  }

  constexpr void add_arithmetic(Format format) {
    repeat(11, kBinary, format, "III");
    repeat(8, kBinary, format, "JJJ");
    repeat(3, kBinary, format, "JJI");
    repeat(5, kBinary, format, "FFF");
    repeat(5, kBinary, format, "DDD");
  }

  constexpr void resume_at(std::size_t opcode, std::uint8_t since = 35) {
    next_ = opcode;
    since_ = since;
  }

  constexpr const std::array<OpcodeInfo, 256>& opcodes() const { return opcodes_; }

 private:
  std::array<OpcodeInfo, 256> opcodes_;
  std::size_t next_ = 0;
  std::uint8_t since_ = 35;
};

constexpr std::array<OpcodeInfo, 256> build_opcodes() {
  TableBuilder table;
  table.add(kNop, k10x, {""});
  for (const std::string_view types : {R"(??)", "WW", "LL"}) {
    for (const Format format : {k12x, k22x, k32x}) table.add(kMove, format, {types});
  }
  table.add(kMoveResult, k11x, {"?", "W", "L"});
  table.add(kMoveException, k11x, {"L"});
  table.add(kReturnVoid, k10x, {""});
  table.add(kReturn, k11x, {"?", "W", "L"});
  for (const Format format : {k11n, k21s, k31i, k21h}) table.add(kConst, format, {"?"});
  for (const Format format : {k21s, k31i, k51l, k21h}) table.add(kConst, format, {"W"});
  for (const Format format : {k21c, k31c}) table.add(kConstString, format, {"L"}, Table::kString);
  table.add(kConstClass, k21c, {"L"}, Table::kType);
  table.add(kMonitorEnter, k11x, {"L"});
  table.add(kMonitorExit, k11x, {"L"});
  table.add(kCheckCast, k21c, {"L"}, Table::kType);
  table.add(kInstanceOf, k22c, {"ZL"}, Table::kType);
  table.add(kArrayLength, k12x, {"IL"});
  table.add(kNewInstance, k21c, {"L"}, Table::kType);
  table.add(kNewArray, k22c, {"LI"}, Table::kType);
  for (const Format format : {k35c, k3rc}) table.add(kFilledNewArray, format, {""}, Table::kType);
  table.add(kFillArrayData, k31t, {"L"});
  table.add(kThrow, k11x, {"L"});
  for (const Format format : {k10t, k20t, k30t}) table.add(kGoto, format, {""});
  table.repeat(2, kSwitch, k31t, "I");
  table.add(kCompare, k23x, {"IFF", "IFF", "IDD", "IDD", "IJJ"});
  table.repeat(6, kIf, k22t, "II");
  table.repeat(6, kIfZero, k21t, "I");
  table.resume_at(0x44);
  for (const Op op : {kArrayGet, kArrayPut}) {
    table.add(op, k23x, {"?LI", "WLI", "LLI", "ZLI", "BLI", "CLI", "SLI"});
  }
  for (const Op op : {kFieldGet, kFieldPut}) {
    table.add(op, k22c, {"?L", "WL", "LL", "ZL", "BL", "CL", "SL"}, Table::kField);
  }
  for (const Op op : {kStaticGet, kStaticPut}) {
    table.add(op, k21c, {"?", "W", "L", "Z", "B", "C", "S"}, Table::kField);
  }
  table.add_invokes(k35c);
  table.resume_at(0x74);
  table.add_invokes(k3rc);
  table.resume_at(0x7b);
  table.add(kUnary, k12x, {"II", "II", "JJ", "JJ", "FF", "DD"});
  table.add(kUnary, k12x, {"JI", "FI", "DI", "IJ", "FJ", "DJ", "IF", "JF", "DF", "ID", "JD", "FD"});
  table.add(kUnary, k12x, {"BI", "CI", "SI"});
  table.add_arithmetic(k23x);
  table.add_arithmetic(k12x);
  table.repeat(8, kBinaryLiteral, k22s, "II");
  table.repeat(11, kBinaryLiteral, k22b, "II");
  table.resume_at(0xfa, 38);
  for (const Format format : {k45cc, k4rcc}) {
    table.add(kInvokePolymorphic, format, {""}, Table::kMethod);
  }
  for (const Format format : {k35c, k3rc}) table.add(kInvokeCustom, format, {""}, Table::kCallSite);
  table.resume_at(0xfe, 39);
  table.add(kConstHandle, k21c, {"L"}, Table::kHandle);
  table.add(kConstHandle, k21c, {"L"}, Table::kProto);
  return table.opcodes();
}

}  // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the compiler runs it.
constinit const std::array<OpcodeInfo, 256> kOpcodes = build_opcodes();

std::string_view symbol(std::uint8_t opcode) {
  static constexpr std::array kCompares = {"cmpl", "cmpg", "cmpl", "cmpg", "cmp"};
  static constexpr std::array kTests = {"==", "!=", "<", ">=", ">", "<="};
  static constexpr std::array kSigns = {"-", "~", "-", "~", "-", "-"};
  static constexpr std::array kOperators = {"+", "-", "*",  "/",  "%",  "&",
                                            "|", "^", "<<", ">>", ">>>"};
  switch (kOpcodes[opcode].op) {
    case kCompare:
      return kCompares[opcode - 0x2d];
    case kIf:
    case kIfZero:
      return kTests[(opcode - 0x32) % 6];
    case kUnary:
      return opcode <= 0x80 ? kSigns[opcode - 0x7b] : "";
    case kBinary: {
      const int place = (opcode - 0x90) % 32;
      return kOperators[place < 22 ? place % 11 : (place - 22) % 5];
    }
    case kBinaryLiteral: {
      const int place = opcode - (opcode < 0xd8 ? 0xd0 : 0xd8);
      return place == 1 ? "rsub" : kOperators[place];
    }
    default:
      return "";
  }
}

}  // namespace tripod::dex
