#include "flow/interpreter/candidates.h"

#include <algorithm>
#include <map>

#include "dex/instruction.h"
#include "flow/interpreter/codecs.h"

namespace tripod::flow::interpreter {
namespace {

using dex::Instruction;
using dex::Op;

// How many wrappers may stand between a call and the decoding.
constexpr int kMaxRounds = 8;
constexpr std::int64_t kMaxRelatives = 256;
constexpr std::size_t kMaxFieldSites = 64;
constexpr std::size_t kTrackedRegisters = 64;

// Where a register's value comes from, on one path to an instruction. What is opaque on any path
// cannot be constant, so a glance need follow only one, and assumes the best where it has none.
enum class Source : std::uint8_t { kPunctuation, kConstant, kParameter, kOpaque };

class Sources {
 public:
  Sources() { sources_.fill(Source::kConstant); }

  Source operator[](std::uint32_t reg) const {
    return reg < kTrackedRegisters ? sources_[reg] : Source::kConstant;
  }
  void set(std::uint32_t reg, Source source) {
    if (reg < kTrackedRegisters) sources_[reg] = source;
  }
  void raise(std::uint32_t reg, Source source) { set(reg, std::max((*this)[reg], source)); }

 private:
  std::array<Source, kTrackedRegisters> sources_;
};

class Finder {
 public:
  Finder(const program::Program& program, const Members& members, Library& library)
      : program_(program),
        members_(members),
        library_(library),
        chosen_(program.method_count()),
        is_decoder_(program.method_count()) {
    out_.decoders.resize(program.method_count());
  }

  Candidates find() && {
    for (MethodId id{0}; id.value < program_.method_count(); ++id.value) {
      const std::string_view owner = library_.simple_name(program_.method(id).owner);
      const Model* model = library_.find(id, owner);
      if (model != nullptr && model->reveals) mark(id);
    }
    for (int round = 0; round < kMaxRounds && !marked_.empty(); ++round) {
      std::vector<MethodId> callers;
      for (const MethodId callee : std::exchange(marked_, {})) {
        for (const program::Site site : program_.sites(callee)) callers.push_back(site.method);
      }
      std::ranges::sort(callers);
      callers.erase(std::ranges::unique(callers).begin(), callers.end());
      for (const MethodId caller : callers) judge(caller);
    }
    std::ranges::sort(out_.methods);
    return std::move(out_);
  }

 private:
  void mark(MethodId reference) {
    if (!out_.decoders[reference.value]) marked_.push_back(reference);
    out_.decoders[reference.value] = true;
  }

  bool may_return_text(MethodId method) const {
    const TypeId type = program_.return_type(program_.method(method).proto);
    const std::string_view name = library_.simple_name(type);
    // Generic interfaces return Object, and some have thousands of callers.
    if (name == "Object") return (program_.definition(method)->access & dex::kStatic) != 0;
    return name.starts_with("String") || name == "CharSequence" ||
           program_.descriptor(type) == "[Ljava/lang/String;";
  }

  void judge(MethodId method) {
    if (chosen_[method.value]) return;
    const Source best = glance(method);
    if (best == Source::kConstant) {
      chosen_[method.value] = true;
      out_.methods.push_back(method);
    }
    if (best == Source::kOpaque || is_decoder_[method.value] || !may_return_text(method)) return;
    is_decoder_[method.value] = true;
    mark(method);
    if (members_.fan_out(method) > kMaxRelatives) return;
    const auto [owner, name, proto] = program_.method(method);
    const program::Hierarchy& hierarchy = members_.hierarchy();
    for (const auto relatives : {hierarchy.supertypes(owner), hierarchy.subtypes(owner)}) {
      for (const TypeId type : relatives) {
        // Every call of Object.toString would be a candidate otherwise.
        if (hierarchy.is_platform(type)) continue;
        if (const MethodId reference = program_.find_method({type, name, proto})) mark(reference);
      }
    }
  }

  // Whether a field of an unknown object seems to be assigned a constant and nothing else.
  bool seems_constant(FieldId field) const {
    if (program_.sites(field).size() > kMaxFieldSites) return false;
    const program::Site* write = nullptr;
    for (const program::Site& site : program_.sites(field)) {
      if (site.op() == Op::kFieldPut && std::exchange(write, &site) != nullptr) return false;
    }
    if (write == nullptr) return false;
    const auto uses = program_.uses(write->method);
    const auto at = std::ranges::lower_bound(uses, std::uint32_t{write->offset}, {},
                                             [](program::Use use) { return +use.offset; });
    if (at == uses.begin()) return false;
    const program::Use before = *std::prev(at);
    const bool is_call = before.table() == dex::Table::kMethod;
    return before.op() == Op::kConstString || before.op() == Op::kNewArray ||
           before.op() == Op::kFilledNewArray || (is_call && out_.decoders[before.target]);
  }

  Source call(const Instruction& instruction, MethodId callee, Sources& sources, Source& best) {
    const TypeId owner = program_.method(callee).owner;
    const bool has_receiver = instruction.op != Op::kInvokeStatic && instruction.argument_count > 0;
    const bool is_library = program_.find_class(owner) == nullptr;
    const bool is_decoder = out_.decoders[callee.value];
    Source given = instruction.argument_count > (has_receiver ? 1 : 0) && is_library
                       ? Source::kPunctuation
                       : Source::kConstant;
    for (std::uint32_t i = has_receiver ? 1 : 0; i < instruction.argument_count; ++i) {
      given = std::max(given, sources[instruction.argument(i)]);
    }
    const bool only_punctuation = given == Source::kPunctuation;
    given = std::max(given, Source::kConstant);
    if (is_library && library_.find(callee) == nullptr) given = Source::kOpaque;
    // One of the app's decoders may make no use of its receiver.
    const bool spares_receiver =
        is_decoder && !is_library && (instruction.argument_count > 1 || chosen_[callee.value]);
    if (has_receiver && !spares_receiver) {
      const std::uint32_t receiver = instruction.argument(0);
      if (library_.simple_name(owner).starts_with("StringBu") || members_.is_constructor(callee)) {
        sources.raise(receiver, given);
      }
      given = std::max(given, sources[receiver]);
    }
    const bool formats = only_punctuation && library_.simple_name(owner) != "String";
    if (is_decoder && !formats) best = std::min(best, given);
    return given;
  }

  Source made_by(const Instruction& instruction, const program::LinkedDex& dex,
                 const Sources& sources) const {
    if (instruction.op == Op::kConst) {
      return digit_value(instruction.literal, 36) < 0 ? Source::kPunctuation : Source::kConstant;
    }
    if (instruction.op == Op::kMove) return sources[instruction.b];
    if (instruction.op == Op::kMoveException) return Source::kOpaque;
    Source source = Source::kConstant;
    if (instruction.info().types[1] != 0) source = std::max(source, sources[instruction.b]);
    if (instruction.info().types[2] != 0) source = std::max(source, sources[instruction.c]);
    const bool is_field = instruction.op == Op::kFieldGet && source != Source::kConstant;
    return is_field && instruction.info().types[0] == 'L' &&
                   seems_constant(dex.fields[instruction.index])
               ? Source::kConstant
               : source;
  }

  // The best source of all that any one decoder is given.
  Source glance(MethodId method) {
    const std::optional<program::Body> body = program_.body(method);
    Source best = Source::kOpaque;
    if (!body || body->code.parameter_registers > body->code.registers) return best;
    const dex::Code& code = body->code;
    Sources sources;
    for (std::uint32_t i = 1; i <= code.parameter_registers; ++i) {
      sources.set(code.registers - i, Source::kParameter);
    }
    std::map<std::uint32_t, Sources> at_targets;
    Sources at_switch;
    Source result = Source::kOpaque;
    for (std::uint32_t at = 0; at < code.units() && best != Source::kConstant;) {
      const Result<Instruction> decoded = dex::decode(code.instructions, at);
      if (!decoded) break;
      const Instruction& instruction = *decoded;
      const Op op = instruction.op;
      at += instruction.width;
      if (instruction.writes_a()) {
        const Source made =
            op == Op::kMoveResult ? result : made_by(instruction, *body->dex, sources);
        sources.set(instruction.a, made);
        if (dex::is_wide(instruction.info().types[0])) sources.set(instruction.a + 1, made);
      } else if (op >= Op::kInvokeVirtual && op <= Op::kInvokeInterface) {
        result = call(instruction, body->dex->methods[instruction.index], sources, best);
      } else if (op == Op::kGoto || op == Op::kIf || op == Op::kIfZero) {
        if (instruction.target >= at) at_targets.try_emplace(instruction.target, sources);
      } else if (op == Op::kSwitch) {
        at_switch = sources;
      } else {
        result = op == Op::kFilledNewArray ? Source::kConstant : Source::kOpaque;
      }
      if (instruction.continues()) continue;
      const auto known = at_targets.find(at);
      sources = known != at_targets.end() ? known->second : at_switch;
    }
    return best;
  }

  const program::Program& program_;
  const Members& members_;
  Library& library_;
  std::vector<bool> chosen_;
  std::vector<bool> is_decoder_;
  std::vector<MethodId> marked_;
  Candidates out_;
};

}  // namespace

Candidates find_candidates(const program::Program& program, const Members& members,
                           Library& library) {
  return Finder(program, members, library).find();
}

}  // namespace tripod::flow::interpreter
