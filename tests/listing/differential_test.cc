// Random methods must do the same as bytecode and as text: the same calls, reads and writes in the
// same order, and the same result or exception.
#include <gtest/gtest.h>

#include <random>

#include "listing/listed.h"
#include "listing/text_machine.h"

namespace tripod::test {
namespace {

using dex::Op;

constexpr int kMethods = 600;
constexpr int kInputs = 6;
constexpr int kMaxSteps = 400;
constexpr const char* kUnfinished = "unfinished";

// v0 to v3 are variables, which always hold an int. Later registers are temporaries.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string method(int number) {
    parts_ = 2 + below(12);
    text_ = tables_ = "";
    line(".method static m{}(II)I\n.locals 14", number);
    line("move v0, p0\nmove v1, p1\nconst/4 v2, 0\nconst/4 v3, 1");
    for (part_ = 0; part_ < parts_; ++part_) {
      line(":part{}", part_);
      statement();
    }
    line(":part{}\nreturn v{}", parts_, below(4));
    for (const std::string_view clause : {".catch Lapp/Odd;", ".catch Lapp/Even;",
                                          ".catch Ljava/lang/ArithmeticException;", ".catchall"}) {
      if (below(5) >= 2) continue;
      const int start = below(parts_);
      part_ = start + below(parts_ - start);
      line("{} {{:part{} .. :part{}}} {}", clause, start, part_ + 1, target());
    }
    return text_ + tables_ + ".end method\n";
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string_view pick(std::initializer_list<std::string_view> words) {
    return words.begin()[below(words.size())];
  }
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  // Mostly a little way forward, so that branches share targets and most runs end.
  std::string target() {
    const int part = below(6) == 0 ? below(parts_) : part_ + 1 + below(3);
    return fmt::format(":part{}", std::min(part, parts_));
  }

  // Two operands, which may be computed in either order, with a statement between them.
  std::string operands(int free) {
    const int first = operand(free);
    if (free < 7 && below(8) == 0) compute(below(4), free + 1);
    const int second = operand(free + 1);
    return below(3) == 0 ? fmt::format("v{}, v{}", second, first)
                         : fmt::format("v{}, v{}", first, second);
  }

  int operand(int free) {
    if (below(9) < free) return below(4);
    compute(free, free + 1);
    return free;
  }

  void call(std::string_view name, std::string_view type, int result, int free) {
    line("invoke-static {{{}}}, Lapp/World;->{}(II){}", operands(free), name, type);
    line("move-result v{}", result);
  }

  void compare(int result, int free) {
    call("real", "F", free, free + 1);
    call("real", "F", free + 1, free + 2);
    line("{} v{}, v{}, v{}", pick({"cmpl-float", "cmpg-float"}), result, free, free + 1);
  }

  void compute(int result, int free) {
    switch (below(free > 9 ? 3 : 11)) {
      case 0:
        return line("const v{}, {}", result, pick({"0", "1", "1", "2", "-3", "0x12345"}));
      case 1:
        return line("move v{}, v{}", result, operand(free));
      case 2:
        return line("sget v{}, Lapp/World;->field:I", result);
      case 3:
        return call("mix", "I", result, free);
      case 4:
        return call("test", "Z", result, free);
      case 5:
        return line("{} v{}, v{}", pick({"neg-int", "not-int", "int-to-byte"}), result,
                    operand(free));
      case 6: {
        const int source = operand(free);
        return line("{}/lit8 v{}, v{}, {}",
                    pick({"add-int", "rsub-int", "xor-int", "and-int", "rem-int"}), result, source,
                    below(4) - 1);
      }
      case 7:
        return choose(result, free);
      case 8:
        if (free < 7) return compare(result, free);
        [[fallthrough]];
      default: {
        const std::string both = operands(free);
        line("{}-int v{}, {}",
             pick({"add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "ushr"}),
             result, both);
      }
    }
  }

  void choose(int result, int free) {
    const int label = ++labels_;
    for (int tests = 1 + below(2); tests > 0; --tests) test(fmt::format(":else{}", label), free);
    const bool of_bits = below(3) == 0;
    const int bit = below(2);
    of_bits ? line("const v{}, {}", result, bit) : compute(result, free + 1);
    line("goto :end{0}\n:else{0}", label);
    of_bits ? line("const v{}, {}", result, 1 - bit) : compute(result, free + 1);
    line(":end{}", label);
  }

  void test(const std::string& label, int free) {
    const std::string_view kind = pick({"eq", "ne", "lt", "ge", "gt", "le"});
    if (below(2) == 0) return line("if-{} {}, {}", kind, operands(free), label);
    line("if-{}z v{}, {}", kind, operand(free), label);
  }

  void statement() {
    const int kind = below(16);
    if (kind < 6) return compute(below(4), 4);
    if (kind < 11) return test(target(), 4);
    if (kind == 11) return line("sput v{}, Lapp/World;->field:I", operand(4));
    if (kind == 12) return call("mix", "I", 4, 4);
    if (kind == 13) {
      const int selector = operand(4);
      line("packed-switch v{}, :table{}", selector, ++labels_);
      tables_ += fmt::format(":table{}\n.packed-switch -1\n", labels_);
      for (int cases = 1 + below(4); cases > 0; --cases) tables_ += target() + "\n";
      tables_ += ".end packed-switch\n";
      return;
    }
    compute(below(4), 4);
    kind == 14 ? line("goto/32 {}", target()) : line("return v{}", below(4));
  }

  std::mt19937 random_;
  std::string text_;
  std::string tables_;
  int parts_ = 0;
  int part_ = 0;
  int labels_ = 0;
};

class BytecodeMachine {
 public:
  BytecodeMachine(const program::Program& program, program::MethodId method, World& world)
      : program_(program), body_(*program.body(method)), world_(world) {}

  double run(std::int32_t first, std::int32_t second) {
    registers_[14] = first;
    registers_[15] = second;
    for (int steps = 0; steps < kMaxSteps; ++steps) {
      const dex::Instruction in = must(dex::decode(body_.code.instructions, offset_));
      if (in.op == Op::kReturn) return registers_[in.a];
      try {
        offset_ = step(in).value_or(in.offset + in.width);
      } catch (const Thrown& thrown) {
        offset_ = handler(thrown);
      }
    }
    throw std::runtime_error(kUnfinished);
  }

 private:
  std::uint32_t handler(const Thrown& thrown) const {
    for (const dex::Try& block : must(dex::read_tries(body_.code))) {
      if (offset_ < block.start || offset_ >= block.end) continue;
      for (const auto [type, target] : block.handlers) {
        if (type == dex::kNoIndex ||
            program_.descriptor(body_.dex->types[type]).ends_with("/" + thrown.type + ";")) {
          return target;
        }
      }
    }
    throw thrown;
  }

  // Where it jumps to, if it does.
  std::optional<std::uint32_t> step(const dex::Instruction& in) {
    const std::string_view symbol = dex::symbol(in.opcode);
    double& a = registers_[in.a];
    const double b = registers_[in.b];
    const auto literal = static_cast<double>(in.literal);
    if (in.op == Op::kConst) a = literal;
    if (in.op == Op::kMove) a = b;
    if (in.op == Op::kMoveResult) a = result_;
    if (in.op == Op::kStaticGet) a = world_.read();
    if (in.op == Op::kStaticPut) world_.write(a);
    if (in.op == Op::kBinary || in.op == Op::kCompare) a = operate(symbol, b, registers_[in.c]);
    if (in.op == Op::kBinaryLiteral) a = operate(symbol, b, literal);
    if (in.op == Op::kUnary && !symbol.empty()) a = operate("-", symbol == "-" ? 0 : -1, b);
    if (in.op == Op::kUnary && symbol.empty()) a = static_cast<std::int8_t>(static_cast<int>(b));
    if (in.op == Op::kInvokeStatic) {
      const std::string name(program_.text(program_.method(body_.dex->methods[in.index]).name));
      result_ = world_.call(name, registers_[in.argument(0)], registers_[in.argument(1)]);
    }
    if (in.op == Op::kGoto || (in.op == Op::kIf && operate(symbol, a, b) != 0) ||
        (in.op == Op::kIfZero && operate(symbol, a, 0) != 0)) {
      return in.target;
    }
    if (in.op != Op::kSwitch) return std::nullopt;
    for (const auto [key, target] : must(dex::switch_cases(body_.code.instructions, in))) {
      if (key == a) return target;
    }
    return std::nullopt;
  }

  const program::Program& program_;
  program::Body body_;
  World& world_;
  std::array<double, 16> registers_ = {};
  double result_ = 0;
  std::uint32_t offset_ = 0;
};

// The effects of a run, and then how it ended.
template <class Run>
std::vector<std::string> observe(Run run) {
  World world;
  try {
    const double result = run(world);
    world.effects.push_back("returns " + std::to_string(result));
  } catch (const Thrown& thrown) {
    world.effects.push_back("throws " + thrown.type);
  } catch (const std::exception& error) {
    world.effects.emplace_back(error.what());
  }
  return world.effects;
}

TEST(Differential, TextDoesWhatBytecodeDoes) {
  // Another seed is given with --gtest_random_seed.
  Generator generator(1 + testing::GTEST_FLAG(random_seed));
  std::string smali = ".class Lapp/Probe;\n.super Ljava/lang/Object;\n";
  for (int number = 0; number < kMethods; ++number) smali += generator.method(number);
  const LoadedProgram loaded = load(smali);
  const program::Program& program = loaded.program();
  int compared = 0;
  for (const dex::DefinedMethod& defined : program.classes()[0].methods) {
    const program::MethodId method{defined.index};
    const program::ControlFlow flow = flow_of(program, method);
    for (const auto style :
         {listing::Style::kNested, listing::Style::kFlat, listing::Style::kPlain}) {
      const auto listed = listing::list_in_style(program, method, flow, style, {});
      ASSERT_TRUE(listed) << program.method_name(method) << ": " << listed.error().message;
      for (int input = 0; input < kInputs; ++input) {
        const int first = input - 2;
        const int second = input * input % 5;
        const auto expected = observe([&](World& world) {
          return BytecodeMachine(program, method, world).run(first, second);
        });
        if (expected.back() == kUnfinished) continue;
        ASSERT_EQ(
            observe([&](World& world) { return run_text(listed->code, world, first, second); }),
            expected)
            << text_of(listed->code);
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, kMethods * kInputs * 3 * 3 / 4);
}

}  // namespace
}  // namespace tripod::test
