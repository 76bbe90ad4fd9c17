#include "listing/listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "program/control_flow.h"

namespace tripod::listing {
namespace {

using dex::Instruction;
using dex::Op;
using program::Edge;

constexpr std::size_t kMaxTextBytes = 1024;

std::string quote(std::string_view raw) {
  std::string escaped;
  for (const char byte : raw.substr(0, kMaxTextBytes)) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  return '"' + printable(escaped) + (raw.size() > kMaxTextBytes ? "\"..." : "\"");
}

class Printer {
 public:
  Printer(const program::Program& program, const program::Body& body)
      : program_(program), body_(body) {}

  std::string name(std::string_view raw) const { return printable(raw.substr(0, kMaxTextBytes)); }

  std::string type(program::TypeId id) const {
    static constexpr std::array kNames = {"void", "boolean", "byte",  "char",  "short",
                                          "int",  "long",    "float", "double"};
    std::string_view text = program_.descriptor(id).substr(0, kMaxTextBytes);
    std::string brackets;
    for (; text.starts_with('['); text.remove_prefix(1)) brackets += "[]";
    const std::size_t primitive = std::string_view("VZBCSIJFD").find(text);
    if (text.size() == 1 && primitive < kNames.size()) return kNames[primitive] + brackets;
    if (text.size() > 2) text = text.substr(1, text.size() - 2);
    return name(text.substr(text.rfind('/') + 1)) + brackets;
  }

  std::string statement(const Instruction& in) const {
    const std::string a = fmt::format("v{}", in.a);
    const std::string b = fmt::format("v{}", in.b);
    const std::string c = fmt::format("v{}", in.c);
    const std::string_view symbol = dex::symbol(in.opcode);
    const auto named = [&] { return type(body_.dex->types[in.index]); };
    const auto field = [&] {
      const program::Field& ref = program_.field(body_.dex->fields[in.index]);
      return (in.op <= Op::kFieldPut ? b : type(ref.owner)) + "." + name(program_.text(ref.name));
    };
    // clang-format off
    switch (in.op) {
      case Op::kUnused: case Op::kNop: return "";
      case Op::kMove: return a + " = " + b;
      case Op::kMoveResult: return a + " = result";
      case Op::kMoveException: return a + " = caught";
      case Op::kReturnVoid: return "return";
      case Op::kReturn: return "return " + a;
      case Op::kConst: return fmt::format("{} = {}", a, in.literal);
      case Op::kConstString: return a + " = " + quote(body_.dex->file.string(in.index));
      case Op::kConstClass: return a + " = " + named() + ".class";
      case Op::kConstHandle: return fmt::format("{} = handle({})", a, in.index);
      case Op::kMonitorEnter: return "lock(" + a + ")";
      case Op::kMonitorExit: return "unlock(" + a + ")";
      case Op::kCheckCast: return a + " = (" + named() + ") " + a;
      case Op::kInstanceOf: return a + " = " + b + " instanceof " + named();
      case Op::kArrayLength: return a + " = " + b + ".length";
      case Op::kNewInstance: return a + " = new " + named();
      case Op::kNewArray: return a + " = new " + named() + "(" + b + ")";
      case Op::kFilledNewArray: return "new " + named() + "{" + arguments(in, 0) + "}";
      case Op::kFillArrayData: return "fill(" + a + ")";
      case Op::kThrow: return "throw " + a;
      case Op::kGoto: return fmt::format("goto L{:x}", in.target);
      case Op::kSwitch: return "switch (" + a + ")";
      case Op::kCompare: return fmt::format("{} = {}({}, {})", a, symbol, b, c);
      case Op::kIf: return fmt::format("if ({} {} {}) goto L{:x}", a, symbol, b, in.target);
      case Op::kIfZero: return fmt::format("if ({} {} 0) goto L{:x}", a, symbol, in.target);
      case Op::kArrayGet: return a + " = " + b + "[" + c + "]";
      case Op::kArrayPut: return b + "[" + c + "] = " + a;
      case Op::kFieldGet: case Op::kStaticGet: return a + " = " + field();
      case Op::kFieldPut: case Op::kStaticPut: return field() + " = " + a;
      case Op::kInvokeCustom: return "invokedynamic(" + arguments(in, 0) + ")";
      case Op::kUnary:
        return symbol.empty() ? fmt::format("{} = ({}) {}", a, in.info().types[0], b) : fmt::format("{} = {}{}", a, symbol, b);
      case Op::kBinary: return fmt::format("{} = {} {} {}", a, b, symbol, c);
      case Op::kBinaryLiteral: return fmt::format("{} = {} {} {}", a, b, symbol, in.literal);
      default: break;
    }
    // clang-format on
    const program::Method& callee = program_.method(body_.dex->methods[in.index]);
    const bool is_static = in.op == Op::kInvokeStatic || in.argument_count == 0;
    return fmt::format("{}.{}({})",
                       is_static ? type(callee.owner) : fmt::format("v{}", in.argument(0)),
                       name(program_.text(callee.name)), arguments(in, is_static ? 0 : 1));
  }

 private:
  static std::string arguments(const Instruction& in, std::uint32_t first) {
    std::string text;
    for (std::uint32_t i = first; i < in.argument_count; ++i) {
      text += fmt::format("{}v{}", i == first ? "" : ", ", in.argument(i));
    }
    return text;
  }

  const program::Program& program_;
  const program::Body& body_;
};

}  // namespace

pb::MethodCode list_method(const program::Program& program, program::MethodId method,
                           const Decoded& decoded) {
  pb::MethodCode out;
  out.set_method(program.method_name(method));
  out.set_declaration(printable(out.method()));
  out.set_problem(std::string(program.problem(method)));
  const auto body = program.body(method);
  if (!body) return out;
  const auto flow = program::ControlFlow::build(*body);
  if (!flow) {
    out.set_problem(flow.error().message);
    return out;
  }
  const Printer printer(program, *body);
  const auto offset_of = [&](std::uint32_t block) {
    return flow->instructions()[flow->blocks()[block].first].offset;
  };
  for (std::uint32_t block = 0; block < flow->blocks().size(); ++block) {
    if (!flow->is_live(block)) continue;
    const auto is_jump = [](const Edge& edge) { return edge.kind != Edge::Kind::kNext; };
    bool labelled = std::ranges::any_of(flow->edges_to(block), is_jump);
    for (std::uint32_t at = flow->blocks()[block].first; at < flow->blocks()[block].end; ++at) {
      const Instruction& in = flow->instructions()[at];
      std::string text = std::exchange(labelled, false) ? fmt::format("L{:x}: ", in.offset) : "";
      text += printer.statement(in);
      const auto value = decoded ? decoded(method, in.offset) : std::nullopt;
      if (value) text += " /* decoded: " + quote(*value) + " */";
      pb::CodeLine& line = *out.add_lines();
      line.set_offset(in.offset);
      line.set_text(text);
    }
    std::string& text = *out.mutable_lines()->rbegin()->mutable_text();
    for (const Edge& edge : flow->edges_from(block)) {
      if (edge.kind == Edge::Kind::kCase) {
        text += fmt::format(" case {}: goto L{:x}", edge.key, offset_of(edge.to));
      } else if (edge.kind == Edge::Kind::kException) {
        text +=
            fmt::format(" catch ({}) goto L{:x}",
                        edge.caught ? printer.type(edge.caught) : "Throwable", offset_of(edge.to));
      }
    }
  }
  return out;
}

}  // namespace tripod::listing
