#include "listing/expression_printer.h"
#include "listing/literals.h"

namespace tripod::listing {
namespace {

using Kind = Statement::Kind;

constexpr std::size_t kKeysPerLine = 16;
constexpr std::size_t kMaxParameters = 255;

// `put_parameter(index)` writes each parameter's name, if it has one.
template <class PutParameter>
void put_declaration(std::string& out, Names& names, const program::Program& program,
                     program::MethodId id, PutParameter put_parameter) {
  // A method that is declared synchronized takes its lock in its code, where it is shown.
  static constexpr auto kModifiers =
      std::to_array<std::pair<std::uint32_t, std::string_view>>({{dex::kPublic, "public "},
                                                                 {dex::kProtected, "protected "},
                                                                 {dex::kPrivate, "private "},
                                                                 {dex::kAbstract, "abstract "},
                                                                 {dex::kStatic, "static "},
                                                                 {dex::kNative, "native "}});
  const dex::DefinedMethod* defined = program.definition(id);
  for (const auto& [flag, word] : kModifiers) {
    if (defined != nullptr && (defined->access & flag) != 0) out += word;
  }
  const program::Method& method = program.method(id);
  const std::string_view name = program.text(method.name);
  if (name == "<init>") {
    names.put_type(out, program.descriptor(method.owner));
  } else if (name == "<clinit>") {
    out += name;
  } else {
    names.put_type(out, program.descriptor(program.return_type(method.proto)));
    out += ' ';
    put_name(out, name);
  }
  out += '(';
  const auto parameters = program.parameters(method.proto);
  for (std::size_t i = 0; i < std::min(parameters.size(), kMaxParameters); ++i) {
    if (i > 0) out += ", ";
    names.put_type(out, program.descriptor(parameters[i]));
    put_parameter(i);
  }
  out += parameters.size() > kMaxParameters ? ", ...)" : ")";
}

// Recursion follows the outline's nesting, which is bounded.
class StatementPrinter {
 public:
  StatementPrinter(const Routine& routine, const Graph& graph, const Outline& outline,
                   const Decoded& decoded, Names& names)
      : routine_(routine),
        graph_(graph),
        outline_(outline),
        names_(names),
        expressions_(routine, decoded, names, out_.steps),
        text_(expressions_.text),
        labels_(outline.marks_target.size()) {
    out_.steps.reserve(routine.terms.size() + 4);
    out_.line_steps.reserve(outline.statements.size() * 3 / 2 + 1);
  }

  Printed print() && {
    const std::size_t first = routine_.is_static() ? 0 : 1;
    put_declaration(text_, names_, routine_.program, routine_.method, [&](std::size_t index) {
      text_ += ' ';
      expressions_.put_variable(routine_.parameters[first + index]);
    });
    out_.code.set_declaration(text_);
    text_.clear();
    if (first > 0) name_receiver(routine_.parameters[0]);
    put_all(outline_.first, 0);
    return std::move(out_);
  }

 private:
  void name_receiver(std::uint32_t id) {
    if (routine_.variables[id].definitions == 1) {
      expressions_.name_variable(id, "this");
      return;
    }
    expressions_.put_variable(id, "self");
    frame(" = this;", 0, 0);
  }

  const Statement& at(std::uint32_t id) const { return outline_.statements[id]; }

  pb::CodeLine& end_line(std::uint32_t depth, std::uint32_t offset) {
    pb::CodeLine& line = *out_.code.add_lines();
    line.set_offset(last_offset_ = offset);
    line.set_depth(depth);
    line.set_text(text_);
    text_.clear();
    const auto steps = static_cast<std::uint32_t>(out_.steps.size());
    out_.line_steps.push_back({first_step_, steps - first_step_});
    first_step_ = steps;
    return line;
  }

  // Ends a line that stands for no instruction.
  void frame(std::string_view ending, std::uint32_t depth, std::uint32_t offset) {
    text_ += ending;
    end_line(depth, offset).set_structural(true);
  }
  void close(std::uint32_t depth) { frame("}", depth, last_offset_); }

  // Ends the line of `main`.
  void finish(std::string_view ending, std::uint32_t depth, const Operand& main) {
    text_ += ending;
    const Term* term = &routine_.terms[main.index];
    if (routine_.op(*term) == dex::Op::kReturn) {
      // Several lines can share one return instruction, but not what they return.
      const Operand& value = routine_.operands_of(*term)[0];
      const bool is_copy =
          value.kind == Operand::Kind::kTerm && routine_.terms[value.index].anchored;
      if (is_copy) term = &routine_.terms[value.index];
    }
    pb::CodeLine& line = end_line(depth, routine_.instruction(*term).offset);
    std::erase(expressions_.offsets, line.offset());
    std::ranges::sort(expressions_.offsets);
    line.mutable_folded()->Add(expressions_.offsets.begin(), expressions_.offsets.end());
    expressions_.offsets.clear();
  }

  void put_label(std::uint32_t label) {
    if (labels_[label] == 0) labels_[label] = ++label_count_;
    text_ += 'L';
    text_ += std::to_string(labels_[label]);
  }

  void put_own_label(const Statement& statement) {
    if (statement.label == kNone) return;
    put_label(statement.label);
    text_ += statement.kind == Kind::kLabel ? ":" : ": ";
  }

  void put_jump(const Statement& jump) {
    const bool is_goto = jump.label != kNone && outline_.marks_target[jump.label];
    text_ += is_goto ? "goto" : jump.kind == Kind::kBreak ? "break" : "continue";
    if (jump.label == kNone) return;
    text_ += ' ';
    put_label(jump.label);
  }

  void put_all(std::uint32_t first, std::uint32_t depth) {
    for (std::uint32_t id = first; id != kNone; id = at(id).next) put(at(id), depth);
  }

  void put(const Statement& statement, std::uint32_t depth) {
    switch (statement.kind) {
      case Kind::kTerm:
        expressions_.put_statement(routine_.terms[statement.value.index]);
        return finish(";", depth, statement.value);
      case Kind::kIf:
        return put_if(statement, depth);
      case Kind::kWhile:
        put_own_label(statement);
        if (statement.value.index == kNone) {
          frame("while (true) {", depth, statement.offset);
          break;
        }
        text_ += "while (";
        expressions_.put_condition(statement.value);
        finish(") {", depth, statement.value);
        break;
      case Kind::kSwitch:
        put_own_label(statement);
        text_ += "switch (";
        expressions_.put_selector(routine_.terms[statement.value.index]);
        finish(") {", depth, statement.value);
        break;
      case Kind::kCase:
        put_keys(statement, depth);
        return put_all(statement.body, depth + 1);
      case Kind::kTry:
        frame("try {", depth, statement.offset);
        break;
      case Kind::kCatch:
        put_catch(statement, depth);
        return put_all(statement.body, depth + 1);
      case Kind::kBlock:
        put_own_label(statement);
        frame("{", depth, statement.offset);
        break;
      case Kind::kLabel:
        put_own_label(statement);
        return frame("", depth, statement.offset);
      default:
        put_jump(statement);
        return frame(";", depth, last_offset_);
    }
    put_all(statement.body, depth + 1);
    put_all(statement.other, depth);
    close(depth);
  }

  // Whether it is a lone jump, or a lone return of a variable or a constant that is no string.
  bool fits_after_test(std::uint32_t id) const {
    if (id == kNone || at(id).next != kNone) return false;
    if (at(id).kind != Kind::kTerm) return at(id).kind >= Kind::kBreak;
    const Term& term = routine_.terms[at(id).value.index];
    if (routine_.op(term) != dex::Op::kReturn) return routine_.op(term) == dex::Op::kReturnVoid;
    const Operand& value = routine_.operands_of(term)[0];
    return value.kind == Operand::Kind::kVariable || routine_.literal(value);
  }

  void put_if(const Statement& first, std::uint32_t depth) {
    text_ += "if (";
    expressions_.put_condition(first.value);
    if (first.other == kNone && fits_after_test(first.body)) {
      text_ += ") ";
      if (const Statement& body = at(first.body); body.kind == Kind::kTerm) {
        expressions_.put_statement(routine_.terms[body.value.index]);
      } else {
        put_jump(body);
      }
      return finish(";", depth, first.value);
    }
    for (const Statement* part = &first;;) {
      finish(") {", depth, part->value);
      put_all(part->body, depth + 1);
      if (part->other == kNone) break;
      if (at(part->other).kind != Kind::kIf || at(part->other).next != kNone) {
        frame("} else {", depth, last_offset_);
        put_all(part->other, depth + 1);
        break;
      }
      part = &at(part->other);
      text_ += "} else if (";
      expressions_.put_condition(part->value);
    }
    close(depth);
  }

  void put_keys(const Statement& statement, std::uint32_t depth) {
    const auto cases = statement.cases.of(graph_.cases);
    if (cases.empty()) frame("default:", depth, statement.offset);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      text_ += i % kKeysPerLine == 0 ? "case " : ", ";
      put_integer(text_, cases[i].key);
      if ((i + 1) % kKeysPerLine == 0 || i + 1 == cases.size()) frame(":", depth, statement.offset);
    }
  }

  void put_catch(const Statement& statement, std::uint32_t depth) {
    text_ += "} catch (";
    for (const Catch& handler : statement.catches) {
      if (&handler != statement.catches.data()) text_ += " | ";
      names_.put_type(text_, handler.type ? routine_.program.descriptor(handler.type)
                                          : "Ljava/lang/Throwable;");
      out_.steps.push_back({Step::Kind::kCatch, handler.type.value});
    }
    if (const std::uint32_t variable = statement.catches[0].variable; variable != kNone) {
      text_ += ' ';
      expressions_.put_variable(variable, routine_.variables[variable].type == "L" ? "error" : "");
    }
    frame(") {", depth, statement.offset);
  }

  const Routine& routine_;
  const Graph& graph_;
  const Outline& outline_;
  Names& names_;
  Printed out_;
  ExpressionPrinter expressions_;
  std::string& text_;
  std::vector<std::uint32_t> labels_;  // Numbered as they first appear.
  std::uint32_t label_count_ = 0;
  std::uint32_t first_step_ = 0;
  std::uint32_t last_offset_ = 0;
};

}  // namespace

Printed print(const Routine& routine, const Graph& graph, const Outline& outline,
              const Decoded& decoded) {
  Names names;
  Printed printed = StatementPrinter(routine, graph, outline, decoded, names).print();
  // Qualifying a class can bring in a package that a variable is named like, hence twice.
  for (int again = 0; again < 2 && names.needs_rewrite(); ++again) {
    printed = StatementPrinter(routine, graph, outline, decoded, names).print();
  }
  return printed;
}

std::string bare_declaration(const program::Program& program, program::MethodId method) {
  Names names;
  std::string text;
  do {
    text.clear();
    put_declaration(text, names, program, method, [](std::size_t /*index*/) {});
  } while (names.needs_rewrite());
  return text;
}

}  // namespace tripod::listing
