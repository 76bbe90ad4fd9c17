#include "native/tracer.h"

#include <algorithm>

#include "native/walk.h"

namespace tripod::native {
namespace {

constexpr int kMaxDepth = 8;
constexpr std::size_t kMaxFollowedBytes = 128 << 10;
constexpr std::size_t kBytesBefore = 96;
constexpr std::size_t kBytesAfter = 32;

}  // namespace

Tracer::Tracer(const CodeMap& code, const Models& models, std::int64_t steps)
    : code_(code),
      models_(models),
      convention_(Convention::of(code.image())),
      decoder_(code.image()),
      steps_(steps),
      interesting_(code.size()) {}

std::string_view Tracer::api_of(FunctionId function) const {
  const auto found = apis_.find(function);
  return found == apis_.end() ? std::string_view() : found->second;
}

std::string_view Tracer::api_of(const Import& import) const {
  return import.name.empty() ? models_.ordinal_name(import) : api_name(import.name);
}

const Trace* Tracer::follow(FunctionId function, Context context) {
  if (const auto known = traces_.find({function, context}); known != traces_.end())
    return known->second ? &*known->second : nullptr;
  if (depth_ == kMaxDepth) return nullptr;
  if (steps_ <= 0 || code_.body(function).size > kMaxFollowedBytes) {
    is_cut_short_ = true;
    return nullptr;
  }
  // It stays empty meanwhile, which ends a recursion.
  std::optional<Trace>& trace = traces_[{function, context}];
  const auto [entry, is_new] = decoded_.try_emplace(function);
  if (is_new) {
    entry->second = decode(function);
    steps_ -= std::ssize(entry->second);
  }
  ++depth_;
  trace = Walk(*this, function, entry->second, true).run(context, true);
  --depth_;
  return &*trace;
}

bool Tracer::find_socket_variables(const std::set<FunctionId>& functions) {
  for (const FunctionId function : functions) follow(function);
  if (socket_variables_.empty()) return false;
  // Some were made before the variables were known.
  traces_.clear();
  return true;
}

Trace Tracer::glance(FunctionId function, std::span<const Instruction> instructions, bool is_whole,
                     Context context) {
  return Walk(*this, function, instructions, false).run(context, is_whole);
}

std::vector<Instruction> Tracer::decode(FunctionId function, const Region& part) {
  return decoder_.decode(part, code_.image().arch == Arch::kArm && is_thumb(code_.body(function)));
}

std::vector<Instruction> Tracer::decode_around(Point point) {
  const Region body = code_.body(point.function);
  const std::size_t at = point.address - body.address;
  const std::size_t end = std::min(at + kBytesAfter, body.content.size());
  // Where instructions vary in length, a wrong start soon falls into step.
  for (const std::size_t before : {kBytesBefore, kBytesBefore - 20, kBytesBefore / 2}) {
    const std::size_t start = at - std::min(at, before);
    std::vector<Instruction> part = decode(
        point.function,
        {.address = body.address + start, .content = body.content.subspan(start, end - start)});
    const auto near = std::ranges::lower_bound(part, point.address - 1, {}, &Instruction::address);
    if (near != part.end() && near->address <= point.address + 1) return part;
  }
  return {};
}

}  // namespace tripod::native
