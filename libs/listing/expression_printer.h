// Writes terms as Java-like expressions.
#pragma once

#include "listing/names.h"
#include "listing/printed.h"

namespace tripod::listing {

// Appends to the line that is being written, and notes what that stands for.
class ExpressionPrinter {
 public:
  ExpressionPrinter(const Routine& routine, const Decoded& decoded, Names& names,
                    std::vector<Step>& steps);

  std::string text;
  std::vector<std::uint32_t> offsets;

  // Without its semicolon.
  void put_statement(const Term& term);
  void put_condition(const Operand& test) { put_condition(test, kChoice); }
  // What a switch instruction tests.
  void put_selector(const Term& term);
  void put_variable(std::uint32_t id, std::string_view hint = {});
  void name_variable(std::uint32_t id, std::string name) { variables_[id] = std::move(name); }

 private:
  // How tightly an expression binds, as in Java.
  enum Rank : std::uint8_t {
    kChoice,
    kOr,
    kAnd,
    kBitwise,
    kEquality,
    kRelation,
    kShift,
    kSum,
    kProduct,
    kUnary,
    kPrimary,
  };

  // Each of these writes an expression, in brackets if it binds less tightly than `least`.
  void put_value(const Operand& operand, Rank least = kChoice);
  void put_condition(const Operand& test, Rank least);
  void bracket(std::size_t start, Rank rank, Rank least);

  // And each of these writes one with no brackets, and returns its rank.
  Rank put_term(const Term& term, Type wanted, bool is_followed);
  Rank put_instruction(const Term& term, Type wanted);
  Rank put_test(const Term& term, bool negated);
  Rank put_comparison(const Term& compare, std::uint8_t test_opcode);
  Rank put_choice(const Term& term, Type wanted);
  Rank put_arithmetic(const Term& term);
  Rank put_call(const Term& term);

  void put_string(std::string_view raw);
  void put_member(const Term& term);
  void put_call_site(const Term& term);
  void put_list(std::span<const Operand> operands, std::string_view brackets = "()");
  void put_intrinsic(std::string_view name, const Term& term);
  void put_new_array(const Term& term);
  void put_array_literal(const Term& last);
  void put_array_data(const Term& term, Type array);
  bool put_concatenation(const Term& term);

  std::optional<std::string_view> decoded(const Term& term) const;
  std::size_t allowed(std::size_t most) const;
  std::string_view hint(const Term& term) const;
  bool is_this(const Operand& operand) const;
  const Term* term_of(const Operand& operand) const;
  void cite(const Term& term);
  void run(const Term& term);

  const Routine& routine_;
  const program::Program& program_;
  const Decoded& decoded_;
  Names& names_;
  std::vector<Step>& steps_;
  std::vector<std::string> variables_;
  std::vector<bool> cited_;
  std::size_t data_bytes_ = 0;  // Of the strings and array data written so far.
};

}  // namespace tripod::listing
