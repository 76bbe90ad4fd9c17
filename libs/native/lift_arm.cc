#include <algorithm>
#include <utility>

#include "native/lift.h"

namespace tripod::native {
namespace {

using Control = Instruction::Control;
using Op = Step::Op;

constexpr Register kSp = 13;
constexpr Register kLr = 14;
constexpr Register kPc = 15;

Operand convert(int name) {
  if (name >= ARM_REG_R0 && name <= ARM_REG_R12) return Operand::sized(name - ARM_REG_R0, 4);
  if (name == ARM_REG_SP || name == ARM_REG_LR || name == ARM_REG_PC)
    return Operand::sized(name == ARM_REG_SP ? kSp : name == ARM_REG_LR ? kLr : kPc, 4);
  // Each vector register goes by the quadword that holds it.
  if (name >= ARM_REG_Q0 && name <= ARM_REG_Q15)
    return Operand::sized(kFirstVector + name - ARM_REG_Q0, 16);
  if (name >= ARM_REG_D0 && name <= ARM_REG_D31)
    return Operand::sized(kFirstVector + (name - ARM_REG_D0) / 2, 8);
  if (name >= ARM_REG_S0 && name <= ARM_REG_S31)
    return Operand::sized(kFirstVector + (name - ARM_REG_S0) / 4, 4);
  return {};
}

class Lifter {
 public:
  Lifter(const cs_insn& decoded, bool thumb, Instruction& out)
      : decoded_(decoded),
        detail_(decoded.detail->arm),
        name_(decoded.mnemonic),
        pc_(decoded.address + (thumb ? 4 : 8)),
        out_(out) {
    for (const cs_arm_op& given : std::span(detail_.operands, detail_.op_count))
      operands_.push_back(operand(given));
  }

  void lift() {
    out_.is_conditional = detail_.cc != ARM_CC_AL && detail_.cc != ARM_CC_INVALID;
    if (operands_.empty() || lift_control()) return;
    lift_effect();
    const auto jump = std::ranges::find_if(
        out_.steps, [](const Step& step) { return !step.to.is_memory && step.to.base == kPc; });
    if (jump != out_.steps.end()) {
      const bool returns = jump->a.base == kSp || jump->a.base == kLr;
      out_.control = returns ? Control::kReturn : Control::kJump;
      if (jump->op == Op::kMove) out_.target = jump->a;
      out_.steps.erase(jump);
    }
    // What a conditional return restores does not concern the code after it.
    if (out_.is_conditional && out_.control != Control::kNext) out_.steps.clear();
  }

 private:
  Operand operand(const cs_arm_op& given) const {
    const bool is_changed = given.shift.type != ARM_SFT_INVALID || given.subtracted;
    if (given.type == ARM_OP_IMM) {
      const bool is_negative = given.subtracted && given.imm > 0;
      return Operand::constant(is_negative ? -std::int64_t{given.imm} : given.imm);
    }
    if (given.type == ARM_OP_REG) {
      if (!is_changed) return convert(given.reg);
      return {.index = convert(given.reg).base, .is_known = true, .is_scaled = true};
    }
    if (given.type != ARM_OP_MEM) return {};
    const Register index = convert(given.mem.index).base;
    Operand place{convert(given.mem.base).base,
                  index,
                  true,
                  true,
                  is_changed,
                  4,
                  static_cast<std::uint64_t>(given.mem.disp)};
    if (place.base != kPc) return place;
    place.base = std::exchange(place.index, kNoRegister);
    place.number += index == kNoRegister ? pc_ & ~Address{3} : pc_;
    return place;
  }

  Operand source(std::size_t position) const {
    if (position >= operands_.size()) return {};
    return operands_[position].base == kPc ? Operand::constant(pc_) : operands_[position];
  }

  bool lift_control() {
    switch (decoded_.id) {
      case ARM_INS_CBZ:
      case ARM_INS_CBNZ:
        out_.is_conditional = true;
        [[fallthrough]];
      case ARM_INS_B:
      case ARM_INS_BX:
        out_.control = operands_.back().base == kLr ? Control::kReturn : Control::kJump;
        break;
      case ARM_INS_TBB:
      case ARM_INS_TBH:
        out_.control = Control::kJump;
        return true;
      case ARM_INS_BL:
      case ARM_INS_BLX:
        out_.control = Control::kCall;
        break;
      case ARM_INS_SVC:
        out_.control = Control::kSystemCall;
        break;
      case ARM_INS_UDF:
        out_.control = Control::kStop;
        break;
      default:
        return false;
    }
    out_.target = operands_.back();
    if (out_.target.base == kNoRegister) out_.target.number &= UINT32_MAX;
    return true;
  }

  // push, pop, ldm and stm.
  void transfer_list(Register base, std::span<const Operand> values, bool is_load, bool descends,
                     bool writes_back) {
    std::int64_t total = 0;
    for (const Operand& value : values) total += value.size;
    const bool skips_one = decoded_.id == ARM_INS_LDMIB || decoded_.id == ARM_INS_STMIB;
    transfer(Operand::of(base, descends ? -total : skips_one ? 4 : 0), values, is_load, 0);
    if (writes_back) out_.move(Operand::of(base), Operand::of(base, descends ? -total : total));
  }

  void transfer(const Operand& place, std::span<const Operand> values, bool is_load,
                std::size_t narrow) {
    std::uint64_t further = 0;
    for (const Operand& value : values) {
      const Operand cell = place.memory(narrow != 0 ? narrow : value.size, further);
      further += cell.size;
      is_load ? out_.move(value, cell) : out_.move(cell, value);
    }
    // The register that holds the address must be loaded last.
    std::ranges::stable_partition(
        out_.steps, [&](const Step& step) { return !is_load || step.to.base != place.base; });
  }

  void lift_memory(bool is_load) {
    const auto place = std::ranges::find(operands_, true, &Operand::is_memory);
    const unsigned id = decoded_.id;
    if (place == operands_.end()) {
      return transfer_list(operands_[0].base, std::span(operands_).subspan(1), is_load,
                           id == ARM_INS_LDMDB || id == ARM_INS_STMDB, detail_.writeback);
    }
    const bool is_byte = id == ARM_INS_LDRB || id == ARM_INS_LDRSB || id == ARM_INS_STRB;
    const bool is_half = id == ARM_INS_LDRH || id == ARM_INS_LDRSH || id == ARM_INS_STRH;
    transfer(*place, {operands_.begin(), place}, is_load, is_byte ? 1 : is_half ? 2 : 0);
    const bool is_after = place + 1 != operands_.end();
    if (!is_after && !std::string_view(decoded_.op_str).ends_with('!')) return;
    const Operand base = Operand::of(place->base);
    out_.add(Op::kAdd, base, base,
             is_after          ? place[1]
             : name_[0] == 'v' ? Operand()
                               : Operand::constant(place->number));
  }

  void lift_effect() {
    const Operand& to = operands_[0];
    // Thumb may leave out the first source, which is then the destination.
    const Operand a = source(operands_.size() > 2 ? 1 : 0);
    const Operand b = source(operands_.size() > 2 ? 2 : 1);
    switch (decoded_.id) {
      case ARM_INS_PUSH:
      case ARM_INS_VPUSH:
        return transfer_list(kSp, operands_, false, true, true);
      case ARM_INS_POP:
      case ARM_INS_VPOP:
        return transfer_list(kSp, operands_, true, false, true);
      case ARM_INS_MOV:
      case ARM_INS_MOVW:
        return out_.add(out_.is_conditional && to.base != kPc ? Op::kEither : Op::kMove, to,
                        source(1), to);
      case ARM_INS_MOVT:
        return out_.add(Op::kInsert, to, to, {.is_known = true, .size = 16, .number = b.number});
      case ARM_INS_ADR:
        return out_.move(to, Operand::constant((pc_ & ~Address{3}) + b.number));
      case ARM_INS_ADD:
      case ARM_INS_ADDW:
        return out_.add(Op::kAdd, to, a, b);
      case ARM_INS_SUB:
      case ARM_INS_SUBW:
        return out_.add(Op::kSubtract, to, a, b);
      case ARM_INS_BFC:
        return out_.add(Op::kAlign, to, to);
      case ARM_INS_CMP:
      case ARM_INS_CMN:
      case ARM_INS_TST:
      case ARM_INS_TEQ:
        return;
      default:
        break;
    }
    const std::string_view name = name_.substr(name_[0] == 'v' ? 1 : 0);
    if (name.starts_with("ld") || name.starts_with("st")) return lift_memory(name[0] == 'l');
    const bool only_sets = name.starts_with("mov") || name.starts_with("mvn") || name[1] == 'x';
    if (!to.is_memory)
      out_.add(decoded_.id == ARM_INS_BIC && to.base == kSp ? Op::kAlign : Op::kMix, to,
               only_sets ? b : a, b);
  }

  const cs_insn& decoded_;
  const cs_arm& detail_;
  std::string_view name_;
  Address pc_;
  Instruction& out_;
  std::vector<Operand> operands_;
};

}  // namespace

void lift_arm(const cs_insn& decoded, bool thumb, Instruction& out) {
  Lifter(decoded, thumb, out).lift();
}

}  // namespace tripod::native
