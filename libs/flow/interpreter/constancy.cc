#include "flow/interpreter/constancy.h"

#include <algorithm>

namespace tripod::flow::interpreter {
namespace {

using dex::Op;

constexpr int kMaxHelperDepth = 4;
constexpr std::int64_t kStepsPerUnit = 16;  // Of code whose Values are built.

bool is_write(Op op) { return op == Op::kFieldPut || op == Op::kStaticPut; }

}  // namespace

const std::vector<MethodId>& Constancy::writers(FieldId field) {
  const auto [entry, is_new] = writers_.try_emplace(field);
  std::vector<MethodId>& methods = entry->second;
  if (!is_new) return methods;
  for (const program::Site site : members_.sites(field)) {
    if (is_write(site.op())) methods.push_back(site.method);
  }
  std::ranges::sort(methods);
  methods.erase(std::ranges::unique(methods).begin(), methods.end());
  return methods;
}

bool Constancy::is_part_of(MethodId method, Maker maker, int depth) {
  if (method == maker.method) return true;
  const std::uint32_t access = program_.definition(method)->access;
  if (!maker.with_helpers || depth == kMaxHelperDepth ||
      (access & (dex::kStatic | dex::kPrivate | dex::kConstructor)) == 0) {
    return false;
  }
  const auto [entry, is_new] = helpers_.try_emplace({method, maker.method}, false);
  if (!is_new) return entry->second;
  const std::vector<program::Site> sites = members_.hierarchy().callers(method);
  if (sites.empty() || !heap_.spend(members_.fan_out(method) + std::ssize(sites))) return false;
  return entry->second = std::ranges::all_of(
             sites, [&](program::Site site) { return is_part_of(site.method, maker, depth + 1); });
}

bool Constancy::is_assigned_only_by(FieldId field, Maker maker) {
  return heap_.spend(std::ssize(writers(field))) &&
         std::ranges::all_of(writers(field),
                             [&](MethodId writer) { return is_part_of(writer, maker); });
}

const program::Values* Constancy::values_of(Search& search, MethodId method) {
  auto found = search.values.find(method);
  if (found == search.values.end()) {
    const std::optional<program::Body> body = program_.body(method);
    if (!body || !heap_.spend(kStepsPerUnit * body->code.units())) return nullptr;
    found = search.values.emplace(method, program::Values::build(program_, method)).first;
  }
  return found->second ? &*found->second : nullptr;
}

bool Constancy::assigns_only_its_receiver(MethodId method, FieldId field) {
  if (!members_.is_constructor(method)) return false;
  const auto [entry, is_new] = own_assignments_.try_emplace({method, field}, false);
  if (!is_new) return entry->second;
  Search search;
  const program::Values* values = values_of(search, method);
  if (values == nullptr) return false;
  for (std::uint32_t at = 0; at < values->flow().instructions().size(); ++at) {
    const dex::Instruction& instruction = values->instruction(at);
    if (instruction.op != Op::kFieldPut ||
        members_.resolve(values->dex().fields[instruction.index]) != field) {
      continue;
    }
    for (const program::Value owner : values->origins({at, 1})) {
      if (owner != values->parameter(0)) return false;
    }
  }
  return entry->second = true;
}

bool Constancy::follow_site(Search& search, program::Site site) {
  if (!heap_.spend(1)) return false;
  if (is_part_of(site.method, search.maker)) return true;
  const program::Values* values = values_of(search, site.method);
  const auto index = values != nullptr ? values->flow().index_at(site.offset) : std::nullopt;
  if (index) search.pending.emplace_back(site.method, *index);
  return index.has_value();
}

bool Constancy::follow_field(Search& search, FieldId field) {
  if (!field) return false;
  if (!search.fields.insert(field).second) return true;
  const std::vector<program::Site> sites = members_.sites(field);
  return heap_.spend(std::ssize(sites)) && std::ranges::all_of(sites, [&](program::Site site) {
           return is_write(site.op()) || follow_site(search, site);
         });
}

bool Constancy::follow_call(Search& search, MethodId callee, Op op, std::uint32_t slot) {
  if (const Model* model = library_.find(callee)) {
    return !search.nested && slot < 8 && (model->touches >> slot & 1) == 0;
  }
  if (!members_.resolve(callee) || !heap_.spend(members_.fan_out(callee))) return false;
  const std::vector<MethodId> targets = members_.targets(callee, op);
  for (const MethodId target : targets) {
    const program::Values* values = values_of(search, target);
    if (values == nullptr || slot >= values->parameter_count()) return false;
    search.pending.emplace_back(target, values->parameter(slot));
  }
  return !targets.empty();
}

bool Constancy::follow_use(Search& search, MethodId method, const program::Values& values,
                           program::Operand use) {
  const dex::Instruction& instruction = values.instruction(use.instruction);
  const Op op = instruction.op;
  if (op == Op::kArrayGet) {
    if (search.nested && instruction.info().types[0] == 'L') {
      search.pending.emplace_back(method, use.instruction);
    }
    return true;
  }
  if (is_write(op))
    return follow_field(search, members_.resolve(values.dex().fields[instruction.index]));
  if (op >= Op::kInvokeVirtual && op <= Op::kInvokeInterface) {
    return follow_call(search, values.dex().methods[instruction.index], op, use.slot);
  }
  if (op == Op::kReturn) {
    return heap_.spend(members_.fan_out(method)) &&
           std::ranges::all_of(members_.hierarchy().callers(method),
                               [&](program::Site site) { return follow_site(search, site); });
  }
  return op == Op::kIf || op == Op::kIfZero || (op >= Op::kMonitorEnter && op <= Op::kArrayLength);
}

bool Constancy::is_only_read(FieldId field, Maker maker, bool nested) {
  const auto [entry, is_new] = only_read_.try_emplace({field, maker, nested}, false);
  if (!is_new) return entry->second;
  Search search{maker, nested};
  if (!follow_field(search, field)) return false;
  while (!search.pending.empty()) {
    const auto [method, value] = search.pending.back();
    search.pending.pop_back();
    if (!search.seen.emplace(method, value).second) continue;
    const program::Values& values = *values_of(search, method);
    for (const program::Operand use : values.uses(value)) {
      if (!heap_.spend(1) || !follow_use(search, method, values, use)) return false;
    }
  }
  return entry->second = true;
}

}  // namespace tripod::flow::interpreter
