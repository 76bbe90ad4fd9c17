// The one table of Dalvik opcodes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tripod::dex {

// What an instruction does, with its typed variants folded together. The letters are the fields of
// Instruction.
enum class Op : std::uint8_t {
  kUnused,
  kNop,            // Also the payload of a switch or an array.
  kMove,           // a = b
  kMoveResult,     // a = the result of the instruction before
  kMoveException,  // a = the exception caught
  kReturnVoid,
  kReturn,             // a
  kConst,              // a = literal
  kConstString,        // a = string `index`
  kConstClass,         // a = type `index`
  kConstHandle,        // a = method handle or prototype `index`
  kMonitorEnter,       // a
  kMonitorExit,        // a
  kCheckCast,          // a is of type `index`
  kInstanceOf,         // a = b instanceof type `index`
  kArrayLength,        // a = b.length
  kNewInstance,        // a = new type `index`
  kNewArray,           // a = new type `index` of length b
  kFilledNewArray,     // result = new type `index` {arguments}
  kFillArrayData,      // a = the payload at `target`
  kThrow,              // a
  kGoto,               // target
  kSwitch,             // on a, by the payload at `target`
  kCompare,            // a = b <=> c; `symbol` is cmp, or cmpl or cmpg for what NaN gives
  kIf,                 // if (a symbol b) goto target
  kIfZero,             // if (a symbol 0) goto target
  kArrayGet,           // a = b[c]
  kArrayPut,           // b[c] = a
  kFieldGet,           // a = b.field `index`
  kFieldPut,           // b.field `index` = a
  kStaticGet,          // a = field `index`
  kStaticPut,          // field `index` = a
  kInvokeVirtual,      // result = method `index` (arguments), as are the next five
  kInvokeSuper,        //
  kInvokeDirect,       //
  kInvokeStatic,       //
  kInvokeInterface,    //
  kInvokePolymorphic,  // `literal` is the prototype's index
  kInvokeCustom,       // result = call site `index` (arguments)
  kUnary,              // a = symbol b; a conversion has no symbol
  kBinary,             // a = b symbol c
  kBinaryLiteral,      // a = b symbol literal; the symbol rsub is literal - b
};

// Encodings, named as the Dalvik specification names them.
enum class Format : std::uint8_t {
  k10x,
  k12x,
  k11n,
  k11x,
  k10t,
  k20t,
  k22x,
  k21t,
  k21s,
  k21h,
  k21c,
  k23x,
  k22b,
  k22t,
  k22s,
  k22c,
  k30t,
  k32x,
  k31i,
  k31t,
  k31c,
  k35c,
  k3rc,
  k45cc,
  k4rcc,
  k51l,
};

// The table that an instruction's `index` points into.
enum class Table : std::uint8_t {
  kNone,
  kString,
  kType,
  kField,
  kMethod,
  kProto,
  kCallSite,
  kHandle
};

struct OpcodeInfo {
  Op op = Op::kUnused;
  Format format = Format::k10x;
  std::uint8_t width = 1;  // In code units.
  Table table = Table::kNone;
  // The types of registers a, b and c as descriptor letters, where the opcode tells. `?` is any
  // 32-bit primitive and `W` any 64-bit one.
  std::array<char, 3> types = {};
  std::uint8_t since = 35;  // The first DEX version that has it.
};

constexpr bool is_invoke(Op op) { return op >= Op::kInvokeVirtual && op <= Op::kInvokeCustom; }
constexpr bool is_wide(char type) { return type == 'J' || type == 'D' || type == 'W'; }

extern const std::array<OpcodeInfo, 256> kOpcodes;

// The Java operator of an arithmetic, comparing or branching opcode; empty for any other.
std::string_view symbol(std::uint8_t opcode);

}  // namespace tripod::dex
