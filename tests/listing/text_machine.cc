#include "listing/text_machine.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

namespace tripod::test {
namespace {

using Tokens = std::vector<std::string>;

constexpr int kMaxLinesRun = 20000;

Tokens split(std::string_view text) {
  const auto in_word = [](char c) { return std::isalnum(c) != 0 || c == '.'; };
  Tokens tokens;
  while (!text.empty()) {
    std::size_t size = std::ranges::find_if_not(text, in_word) - text.begin();
    for (const std::string_view sign :
         {">>>", ">>", "<<", "==", "!=", "<=", ">=", "&&", "||", "++", "--"}) {
      if (size == 0 && text.starts_with(sign)) size = sign.size();
    }
    size = std::max<std::size_t>(size, 1);
    if (text[0] != ' ') tokens.emplace_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return tokens;
}

// Java's own table.
int precedence(const std::string& sign) {
  static const std::map<std::string, int> kTable = {
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6}, {"!=", 6},
      {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {">>>", 8},
      {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = kTable.find(sign);
  return found == kTable.end() ? 0 : found->second;
}

class Machine {
 public:
  Machine(const pb::MethodCode& code, World& world) : code_(code), world_(world) {
    for (const pb::CodeLine& line : code.lines()) lines_.push_back(split(line.text()));
  }

  double run(std::int32_t first, std::int32_t second) {
    const Tokens declaration = split(code_.declaration());  // ... ( int a , int b )
    variables_[declaration[declaration.size() - 5]] = first;
    variables_[declaration[declaration.size() - 2]] = second;
    for (int count = 0; !result_; ++count) {
      if (count > kMaxLinesRun || line_ >= lines_.size()) throw std::runtime_error("no end");
      try {
        line_ = run_line();
      } catch (const Thrown& thrown) {
        line_ = handler(thrown);
      }
    }
    return *result_;
  }

 private:
  std::uint32_t depth(std::size_t line) const { return code_.lines(line).depth(); }
  bool has(std::size_t line, const std::string& token) const {
    return std::ranges::count(lines_[line], token) > 0;
  }
  // The next line that is no deeper: an else, a catch or a closing brace.
  std::size_t next_part(std::size_t line) const {
    std::size_t next = line + 1;
    while (depth(next) > depth(line)) ++next;
    return next;
  }
  std::size_t after(std::size_t line) const {
    while (lines_[line] != Tokens{"}"}) line = next_part(line);
    return line + 1;
  }
  // The lines that open what is around this one, innermost first.
  std::vector<std::size_t> enclosing() const {
    std::vector<std::size_t> open;
    for (std::size_t line = line_; line-- > 0;) {
      if (depth(line) < depth(open.empty() ? line_ : open.back())) open.push_back(line);
    }
    return open;
  }

  std::size_t handler(const Thrown& thrown) const {
    for (const std::size_t open : enclosing()) {
      if (!has(open, "try")) continue;
      for (std::size_t line = next_part(open); has(line, "catch"); line = next_part(line)) {
        if (has(line, thrown.type) || has(line, "Throwable")) return line + 1;
      }
    }
    throw thrown;
  }

  const std::string& peek() const { return lines_[line_].at(token_); }
  std::string next() { return lines_[line_].at(token_++); }
  bool take(const std::string& token) {
    const bool found = token_ < lines_[line_].size() && peek() == token;
    if (found) ++token_;
    return found;
  }
  void expect(const std::string& token) {
    if (!take(token)) throw std::runtime_error("no " + token + " in " + code_.lines(line_).text());
  }

  std::size_t run_line() {
    const Tokens& tokens = lines_[line_];
    token_ = tokens[0][0] == 'L' && tokens[1] == ":" ? 2 : 0;
    if (token_ == tokens.size() || tokens.back() == ":" || take("try") || take("{"))
      return line_ + 1;
    if (take("}")) {
      if (tokens.size() > 1) return after(line_);
      std::size_t open = line_ - 1;
      while (depth(open) > depth(line_)) --open;
      return has(open, "while") ? open : line_ + 1;
    }
    if (take("while")) return primary(true) != 0 ? line_ + 1 : after(line_);
    if (take("switch")) return select(primary(true));
    if (!take("if")) return run_statement();
    if (tokens.back() == ";") return primary(true) != 0 ? run_statement() : line_ + 1;
    while (primary(true) == 0) {
      line_ = next_part(line_);
      if (!has(line_, "if")) break;
      token_ = 3;
    }
    return line_ + 1;
  }

  std::size_t select(double value) {
    const std::size_t start = line_;
    std::size_t otherwise = after(start);
    for (line_ = start + 1; depth(line_) > depth(start); line_ = next_part(line_)) {
      token_ = 0;
      if (take("default")) otherwise = line_;
      while (take("case") || take(",")) {
        if (primary(true) == value) return line_;
      }
    }
    return otherwise;
  }

  std::size_t jump(const std::string& kind, const std::string& label) const {
    if (kind == "goto") return std::ranges::find(lines_, Tokens{label, ":"}) - lines_.begin();
    for (const std::size_t open : enclosing()) {
      if (label != ";" ? lines_[open][0] == label
                       : has(open, "while") || (kind == "break" && has(open, "switch"))) {
        return kind == "break" ? after(open) : open;
      }
    }
    throw std::runtime_error("a jump to nowhere");
  }

  std::size_t run_statement() {
    if (peek() == "goto" || peek() == "break" || peek() == "continue") {
      const std::string kind = next();
      return jump(kind, next());
    }
    if (take("return")) {
      result_ = expression(true);
    } else if (has(line_, "++") || has(line_, "--")) {
      double& variable = variables_.at(next());
      variable = operate(next().substr(1), variable, 1);
    } else if (has(line_, "=")) {
      std::string target;
      while (!take("=")) target = next();
      const double value = expression(true);
      if (target == "World.field") world_.write(value);
      variables_[target] = value;
    } else {
      expression(true);
    }
    expect(";");
    return line_ + 1;
  }

  // Unless `live`, these only skip.
  double expression(bool live) {
    const double test = binary(1, live);
    if (!take("?")) return test;
    const double yes = expression(live && test != 0);
    expect(":");
    const double no = expression(live && test == 0);
    return test != 0 ? yes : no;
  }

  double binary(int least, bool live) {
    double left = primary(live);
    while (precedence(peek()) >= least) {
      const std::string sign = next();
      const bool decided = (sign == "&&" && left == 0) || (sign == "||" && left != 0);
      const double right = binary(precedence(sign) + 1, live && !decided);
      if (live && !decided) left = precedence(sign) <= 2 ? right : operate(sign, left, right);
    }
    return left;
  }

  double primary(bool live) {
    if (take("-")) return operate("-", 0, primary(live));
    if (take("~")) return operate("^", -1, primary(live));
    if (take("!")) return primary(live) == 0 ? 1 : 0;
    if (take("(")) {
      const bool is_cast = take("byte");
      const double inner = is_cast ? 0 : expression(live);
      expect(")");
      return is_cast ? operate(">>", operate("<<", primary(live), 24), 24) : inner;
    }
    const std::string word = next();
    if (take("(")) {
      const double first = expression(live);
      expect(",");
      const double second = expression(live);
      expect(")");
      if (!live) return 0;
      return word.starts_with("World.") ? world_.call(word.substr(6), first, second)
                                        : operate(word, first, second);
    }
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    if (std::isdigit(word[0]) != 0) return static_cast<double>(std::stoll(word, nullptr, 0));
    if (!live) return 0;
    return word == "World.field" ? world_.read() : variables_.at(word);
  }

  const pb::MethodCode& code_;
  World& world_;
  std::vector<Tokens> lines_;
  std::map<std::string, double> variables_;
  std::size_t line_ = 0;
  std::size_t token_ = 0;
  std::optional<double> result_;
};

}  // namespace

double World::call(const std::string& name, double first, double second) {
  effects.push_back(name + " " + std::to_string(first) + " " + std::to_string(second));
  const auto seed =
      static_cast<std::uint32_t>(static_cast<std::int64_t>(first + (3 * second)) + effects.size());
  if (name == "real") return seed % 3 == 0 ? NAN : static_cast<double>(seed % 4);
  if (name == "test") return seed % 2;
  field = static_cast<std::int32_t>(seed % 11);
  if (seed % 9 < 2) throw Thrown{seed % 9 == 1 ? "Odd" : "Even"};
  return seed % 5;
}

double World::read() {
  effects.emplace_back("read");
  return field;
}

void World::write(double value) {
  effects.push_back("write " + std::to_string(value));
  field = static_cast<std::int32_t>(value);
}

double operate(std::string_view symbol, double left, double right) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  if (symbol == "==") return truth(left == right);
  if (symbol == "!=") return truth(left != right);
  if (symbol == "<") return truth(left < right);
  if (symbol == ">") return truth(left > right);
  if (symbol == "<=") return truth(left <= right);
  if (symbol == ">=") return truth(left >= right);
  if (symbol == "cmpl") return left > right ? 1 : truth(left == right) - 1;
  if (symbol == "cmpg") return left < right ? -1 : truth(left != right);
  const auto a = static_cast<std::int64_t>(left);
  const auto b = static_cast<std::int64_t>(right);
  const auto wrap = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  if (symbol == "+") return wrap(a + b);
  if (symbol == "-") return wrap(a - b);
  if (symbol == "rsub") return wrap(b - a);
  if (symbol == "*") return wrap(a * b);
  if (symbol == "&") return wrap(a & b);
  if (symbol == "|") return wrap(a | b);
  if (symbol == "^") return wrap(a ^ b);
  if (symbol == "<<") return wrap(a << (b & 31));
  if (symbol == ">>") return wrap(a >> (b & 31));
  if (symbol == ">>>") return wrap(static_cast<std::uint32_t>(a) >> (b & 31));
  if (symbol != "/" && symbol != "%")
    throw std::runtime_error("no operator " + std::string(symbol));
  if (b == 0) throw Thrown{"ArithmeticException"};
  return wrap(symbol == "/" ? a / b : a % b);
}

double run_text(const pb::MethodCode& code, World& world, std::int32_t first, std::int32_t second) {
  return Machine(code, world).run(first, second);
}

}  // namespace tripod::test
