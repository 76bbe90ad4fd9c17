// The part of ExpressionPrinter that writes members, calls, arrays and concatenations.
#include <algorithm>

#include "listing/expression_printer.h"
#include "listing/literals.h"

namespace tripod::listing {
namespace {

using dex::Instruction;
using dex::Op;

constexpr std::size_t kMaxStringBytes = 1024;
constexpr std::size_t kMaxElements = 256;
// A short instruction can name long data again and again. Past this much text, less of each is
// shown.
constexpr std::size_t kMaxDataBytes = 1 << 20;
constexpr std::size_t kShrinkage = 16;

}  // namespace

std::size_t ExpressionPrinter::allowed(std::size_t most) const {
  return data_bytes_ < kMaxDataBytes ? most : most / kShrinkage;
}

void ExpressionPrinter::put_string(std::string_view raw) {
  const std::size_t start = text.size();
  put_quoted(text, raw, '"', allowed(kMaxStringBytes));
  data_bytes_ += text.size() - start;
}

void ExpressionPrinter::put_list(std::span<const Operand> operands, std::string_view brackets) {
  text += brackets[0];
  for (const Operand& operand : operands) {
    if (&operand != operands.data()) text += ", ";
    put_value(operand);
  }
  text += brackets[1];
}

void ExpressionPrinter::put_intrinsic(std::string_view name, const Term& term) {
  text += name;
  put_list(routine_.operands_of(term));
}

void ExpressionPrinter::put_member(const Term& term) {
  const Instruction& in = routine_.instruction(term);
  const auto operands = routine_.operands_of(term);
  const program::Field& field = routine_.field(in);
  const program::TypeId own_class = program_.method(routine_.method).owner;
  if (in.op >= Op::kStaticGet) {
    names_.put_type(text, program_.descriptor(field.owner));
  } else if (is_this(operands[0]) && field.owner != own_class &&
             program_.find_field({own_class, field.name, field.type})) {
    // A field of this class may hide the one that is meant.
    text += "((";
    names_.put_type(text, program_.descriptor(field.owner));
    text += ") this)";
  } else {
    put_value(operands[0], kPrimary);
  }
  text += '.';
  put_name(text, program_.text(field.name));
  if (in.writes_a()) return;
  text += " = ";
  put_value(operands.back());
}

ExpressionPrinter::Rank ExpressionPrinter::put_call(const Term& term) {
  const Instruction& in = routine_.instruction(term);
  auto operands = routine_.operands_of(term);
  if (in.op == Op::kInvokeCustom) {
    put_call_site(term);
    return kPrimary;
  }
  if (put_concatenation(term)) return kSum;
  const program::Method& callee = routine_.callee(in);
  const std::string_view name = program_.text(callee.name);
  const Type owner = program_.descriptor(callee.owner);
  if (term.allocation != kNone) {
    text += "new ";
    names_.put_type(text, owner);
    put_list(operands);
    return kPrimary;
  }
  const program::Class& own = *program_.find_class(program_.method(routine_.method).owner);
  if (in.op == Op::kInvokeStatic || operands.empty()) {
    names_.put_type(text, owner);
  } else {
    const Operand& receiver = operands[0];
    operands = operands.subspan(1);
    if (name == "<init>" && is_this(receiver) &&
        (callee.owner == own.type || callee.owner == own.superclass)) {
      text += callee.owner == own.type ? "this" : "super";
      put_list(operands);
      return kPrimary;
    }
    if (in.op == Op::kInvokeSuper) {
      const program::Class* named = program_.find_class(callee.owner);
      if (!is_this(receiver)) {
        put_value(receiver, kPrimary);
        text += '.';
      } else if (named != nullptr && (named->access & dex::kInterface) != 0) {
        names_.put_type(text, owner);
        text += '.';
      }
      text += "super";
    } else {
      put_value(receiver, kPrimary);
    }
  }
  text += '.';
  if (name == "<init>") {
    text += "<init:";
    names_.put_type(text, owner);
    text += '>';
  } else {
    put_name(text, name);
  }
  put_list(operands);
  return kPrimary;
}

void ExpressionPrinter::put_call_site(const Term& term) {
  const program::LinkedDex& dex = *routine_.body.dex;
  const auto site = dex::call_site(dex.file, routine_.instruction(term).index);
  text += "dynamic(";
  put_string(site ? dex.file.string(site->name) : "");
  if (site && site->implementation && *site->implementation < dex.methods.size()) {
    const program::Method& body = program_.method(dex.methods[*site->implementation]);
    text += ", ";
    names_.put_type(text, program_.descriptor(body.owner));
    text += "::";
    put_name(text, program_.text(body.name));
  }
  text += ')';
  put_list(routine_.operands_of(term));
}

// new StringBuilder().append(a).append(b).toString() is a + b.
bool ExpressionPrinter::put_concatenation(const Term& term) {
  if (term.operands.count != 1 || !routine_.calls(term, kBuilderType, "toString")) return false;
  std::vector<const Term*> parts;
  const Term* link = term_of(routine_.operands_of(term)[0]);
  for (; link != nullptr && link->operands.count == 2 && link->allocation == kNone &&
         routine_.calls(*link, kBuilderType, "append");
       link = term_of(routine_.operands_of(*link)[0])) {
    if (routine_.operands_of(*link)[1].wanted == "[C") return false;
    parts.push_back(link);
  }
  if (link == nullptr || link->allocation == kNone || link->type != kBuilderType) return false;
  const auto piece = [&](const Term* part) { return routine_.operands_of(*part).back(); };
  const bool has_capacity = link->operands.count == 1 && piece(link).wanted == "I" &&
                            piece(link).kind == Operand::Kind::kConstant &&
                            routine_.literal(piece(link)) >= 0;
  const bool starts_empty = link->operands.count == 0 || has_capacity;
  if (!starts_empty) {
    // The constructor throws on null, so only what cannot be null is a piece like the others.
    const Term* first = term_of(piece(link));
    if (first == nullptr || (routine_.op(*first) != Op::kConstString &&
                             !routine_.calls(*first, kStringType, "valueOf"))) {
      return false;
    }
    parts.push_back(link);
  }
  if (parts.empty()) return false;
  std::ranges::reverse(parts);
  if (starts_empty) run(*link);
  const auto is_string = [&](const Term* part) { return piece(part).wanted == kStringType; };
  if (parts.size() == 1 || (!is_string(parts[0]) && !is_string(parts[1]))) text += "\"\" + ";
  for (const Term* part : parts) {
    if (part != parts[0]) text += " + ";
    // A piece is written as the type that it is appended as.
    const Operand value = piece(part);
    const Type type = routine_.type_of(value);
    const bool is_cast = (value.wanted == "C" && is_integer(type) && type != "C") ||
                         (value.wanted == "I" && (type == "C" || type == "Z"));
    if (is_cast) text += value.wanted == "C" ? "(char) " : "(int) ";
    put_value(value, is_cast ? kUnary : kProduct);
    run(*part);
  }
  return true;
}

void ExpressionPrinter::put_new_array(const Term& term) {
  const std::size_t dimensions =
      std::min(term.type.substr(0, 8).find_first_not_of('['), std::size_t{8});
  text += "new ";
  names_.put_type(text, term.type.substr(std::min(dimensions, term.type.size())));
  text += '[';
  put_value(routine_.operands_of(term)[0]);
  text += ']';
  for (std::size_t i = 1; i < dimensions; ++i) text += "[]";
}

// An array with its first elements: new T[]{a, b}, or new T[5]{a, b} if there are more.
void ExpressionPrinter::put_array_literal(const Term& last) {
  std::vector<const Term*> stores;
  const Term* array = &last;
  for (; array->chained; array = term_of(routine_.operands_of(*array)[0])) stores.push_back(array);
  std::ranges::reverse(stores);
  const Operand& length = routine_.operands_of(*array)[0];
  const bool has_data = routine_.op(last) == Op::kFillArrayData;
  if (has_data || routine_.literal(length) == std::ssize(stores)) {
    text += "new ";
    names_.put_type(text, array->type);
    cite(*term_of(length));
  } else {
    put_new_array(*array);
  }
  run(*array);
  if (has_data) {
    put_array_data(last, array->type);
    return;
  }
  text += '{';
  for (const Term* store : stores) {
    if (store != stores[0]) text += ", ";
    cite(*term_of(routine_.operands_of(*store)[1]));
    put_value(routine_.operands_of(*store)[2]);
    if (store != &last) run(*store);
  }
  text += '}';
}

void ExpressionPrinter::put_array_data(const Term& term, Type array) {
  const auto data = dex::array_data(routine_.body.code.instructions, routine_.instruction(term));
  if (!data) {
    text += "/* no valid data */";
    return;
  }
  const Type element = array.starts_with('[') ? array.substr(1) : Type();
  const std::size_t count = data->elements.size() / data->element_size;
  const std::size_t shown = std::min(count, allowed(kMaxElements));
  const std::size_t start = text.size();
  ByteReader reader(data->elements);
  text += '{';
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += ", ";
    std::uint64_t bits = 0;
    for (int byte = 0; byte < data->element_size; ++byte)
      bits |= std::uint64_t{reader.u8()} << (8 * byte);
    const int spare = element == "C" ? 0 : 64 - (8 * data->element_size);
    put_constant(text, static_cast<std::int64_t>(bits << spare) >> spare, data->element_size == 8,
                 element);
  }
  if (count > shown) text += " /* and " + std::to_string(count - shown) + " more */";
  text += '}';
  data_bytes_ += text.size() - start;
}

}  // namespace tripod::listing
