#include <algorithm>
#include <bit>

#include "native/strings.h"
#include "native/walk.h"

namespace tripod::native {
namespace {

using Kind = Value::Kind;

constexpr std::size_t kMaxOrigins = 63;
constexpr std::size_t kMaxSinks = 64;
constexpr std::size_t kMaxPath = 16;
constexpr std::uint64_t kLocalSocket = 1;    // AF_UNIX
constexpr std::uint64_t kKernelSocket = 16;  // AF_NETLINK
constexpr std::uint64_t kRegisterNatives = 215;
constexpr std::string_view kPcThunk = "\x24\xc3";  // The end of: mov REGISTER, [esp]; ret

template <class Visit>
void each_bit(Origins origins, Visit visit) {
  for (origins &= ~kSocket; origins != 0; origins &= origins - 1) visit(std::countr_zero(origins));
}

bool same_start(const Origin& one, const Origin& other) {
  return one.source == other.source && one.parameter == other.parameter &&
         (one.source.empty() || one.path.front() == other.path.front());
}

Origin extended(Origin origin, Point point, std::span<const Point> further) {
  if (origin.path.empty() || origin.path.back() != point) origin.path.push_back(point);
  origin.path.insert(origin.path.end(), further.begin(), further.end());
  if (origin.path.size() > kMaxPath)
    origin.path.erase(origin.path.begin() + kMaxPath / 2, origin.path.end() - kMaxPath / 2);
  return origin;
}

}  // namespace

Origins Walk::add_origin(Origin origin) {
  auto& origins = trace_.origins;
  auto found = std::ranges::find_if(origins, [&](const Origin& known) {
    return same_start(known, origin) && known.path.empty() == origin.path.empty() &&
           (origin.path.empty() || known.path.back() == origin.path.back());
  });
  // Some are kept free for new sources.
  const bool is_known =
      std::ranges::any_of(origins, [&](const Origin& known) { return same_start(known, origin); });
  if (found != origins.end()) return Origins{1} << (found - origins.begin());
  if (origins.size() >= (is_known ? kMaxOrigins * 2 / 3 : kMaxOrigins)) return 0;
  origins.push_back(std::move(origin));
  return Origins{1} << (origins.size() - 1);
}

Origins Walk::extend(Origins origins, std::span<const Point> further) {
  Origins result = 0;
  each_bit(origins, [&](int bit) {
    const Origins longer = add_origin(extended(trace_.origins[bit], here(), further));
    result |= longer != 0 ? longer : Origins{1} << bit;
  });
  return result;
}

void Walk::keep_socket(const Value& place, const Value& value) {
  if (!follows_calls_ || !place.is_constant() || (value.origins & kSocket) == 0) return;
  each_bit(value.origins, [&](int bit) {
    if (const Origin& origin = trace_.origins[bit]; !origin.source.empty())
      tracer_.socket_variables_.try_emplace(place.number, extended(origin, here(), {}));
  });
}

Origins Walk::kept_socket(const Value& place) {
  const auto found = tracer_.socket_variables_.find(place.number);
  if (!place.is_constant() || found == tracer_.socket_variables_.end()) return 0;
  return kSocket | add_origin(extended(found->second, here(), {}));
}

void Walk::add_sinks(std::string_view capability, Origins origins, std::span<const Point> further) {
  each_bit(origins, [&](int bit) {
    Origin origin = extended(trace_.origins[bit], here(), further);
    const bool is_known = std::ranges::any_of(trace_.sinks, [&](const Trace::Sink& known) {
      return known.capability == capability && same_start(known.origin, origin);
    });
    if (!is_known && trace_.sinks.size() < kMaxSinks)
      trace_.sinks.push_back({capability, std::move(origin)});
  });
}

Value Walk::argument(std::uint32_t position, bool is_tail) const {
  const std::size_t in_registers = convention_.arguments.size();
  if (position < in_registers) return state_.registers[convention_.arguments[position]];
  const std::uint64_t offset = convention_.home + (position - in_registers) * image_.word +
                               (is_tail ? convention_.return_address : 0);
  const Value* stored = state_.stored_at(place_of(Operand::of(convention_.stack, offset)));
  return stored != nullptr ? *stored : Value();
}

void Walk::note_arguments(const Arguments& arguments, std::uint32_t count) {
  Trace::Note& noted = note();
  noted.is_call = true;
  noted.constants.clear();
  for (std::uint32_t i = 0; i < std::min(count, kPlainArguments); ++i) {
    if (arguments[i].is_constant()) noted.constants[i] = arguments[i].number;
  }
}

bool Walk::call(const Value& target, bool is_tail) {
  Target found;
  if (target.is_constant()) found = code_.called(target.number);
  if (target.kind == Kind::kImport) found.import = &image_.imports[target.id];
  std::string_view api;
  if (found.import != nullptr) api = tracer_.api_of(*found.import);
  if (found.function != kNoFunction) api = tracer_.api_of(found.function);
  if (target.kind == Kind::kLookedUp) api = api_name(image_.name_at(target.number));
  if (target.kind == Kind::kEnvFunction) api = tracer_.models_.jni_function(target.number);
  const bool is_known = !api.empty() || found.import != nullptr || found.function != kNoFunction;

  if (image_.arch == Arch::kX86 && target.is_constant() && !is_tail) {
    const std::string_view start = as_text(image_.bytes_at(target.number)).substr(0, 4);
    if (start.size() == 4 && start[0] == '\x8b' && start.ends_with(kPcThunk)) {
      state_.registers[start[1] >> 3 & 7] =
          Value::constant(here().address + instructions_[at_].size);
      return true;
    }
  }
  Arguments arguments;
  for (std::uint32_t i = 0; i < kPlainArguments; ++i) arguments[i] = argument(i, is_tail);
  for (std::uint32_t i = kPlainArguments; const Register holder : convention_.hidden)
    arguments[i++] = state_.registers[holder];
  Value result{.kind = Kind::kResult, .id = static_cast<std::uint32_t>(at_)};
  if (is_known) {
    note().api = api;
    note().callee = found.function;
    // Without a model, an argument is what was set for this call.
    std::uint32_t count = pushes_;
    for (std::uint32_t i = 0; const Register holder : convention_.arguments) {
      ++i;
      if ((fresh_registers_ >> holder & 1) != 0) count = i;
    }
    note_arguments(arguments,
                   convention_.arguments.empty() ? count : std::min<std::uint32_t>(count, 6));
    if (!api.empty()) {
      result = call_api(api, arguments, is_tail);
    } else if (found.function != kNoFunction) {
      result = call_function(found.function, arguments);
    }
  }
  // JNI_OnLoad gets its JNIEnv through memory, so the call is told by its place in the table.
  const Operand& through = instructions_[at_].target;
  const bool may_register =
      !is_known || (target.kind == Kind::kEnvFunction && target.number == kRegisterNatives);
  if (may_register && arguments[2].kind == Kind::kStack && arguments[3].is_constant() &&
      through.is_known) {
    std::vector<Address> table;
    for (std::size_t i = 0;
         i < std::min<std::uint64_t>(3 * arguments[3].number, Tracer::kTableWords); ++i) {
      const Value* word = state_.stored_at(add(arguments[2], Value::constant(i * image_.word)));
      table.push_back(word != nullptr && word->is_constant() ? word->number : 0);
    }
    if (!table.empty()) note().table = std::move(table);
  }
  end_call(result);
  return is_known;
}

void Walk::end_call(const Value& result) {
  for (Register i = 0; i < kRegisters; ++i) {
    if ((convention_.saved >> i & 1) == 0) state_.registers[i] = {};
  }
  state_.registers[0] = result;
  // On 32-bit Windows the callee pops its arguments, unless the caller is seen to.
  if (image_.arch == Arch::kX86 && image_.format == Format::kPe) {
    const auto following = instructions_.subspan(at_ + 1).first(
        std::min<std::size_t>(3, instructions_.size() - at_ - 1));
    const bool caller_pops = std::ranges::any_of(following, [](const Instruction& next) {
      return next.text.starts_with("add esp") || next.text == "pop ecx";
    });
    if (!caller_pops) state_.registers[convention_.stack].number += 4 * pushes_;
  }
  fresh_registers_ = pushes_ = 0;
}

void Walk::system_call() {
  if (image_.format != Format::kElf) return;
  const Value number = state_.registers[convention_.call_number];
  const std::string_view api =
      number.is_constant() ? tracer_.models_.system_call(image_.arch, number.number) : "";
  Arguments arguments;
  for (std::size_t i = 0; i < convention_.call_arguments.size(); ++i)
    arguments[i] = state_.registers[convention_.call_arguments[i]];
  state_.registers[0] = {};
  if (api.empty()) return;
  note().api = api;
  note_arguments(arguments, 0);
  state_.registers[0] = call_api(api, arguments, false);
}

Origins Walk::gather(const Model& model, const Arguments& arguments, bool is_tail) const {
  Origins origins = 0;
  for (const std::uint32_t position : model.reads) origins |= state_.contents(arguments[position]);
  for (std::uint32_t at = image_.word; at < model.record_bytes; at += image_.word) {
    if (const Value* field =
            state_.stored_at(add(arguments[model.reads.back()], Value::constant(at))))
      origins |= state_.contents(*field);
  }
  if (!model.format) return origins & ~kSocket;
  const Value& format = arguments[*model.format];
  const auto text = format.is_constant() ? text_at(image_, format.number) : std::nullopt;
  const std::uint32_t first =
      convention_.has_variadics_on_stack ? convention_.arguments.size() : *model.format + 1;
  const std::ptrdiff_t count = text ? std::ranges::count(text->value, '%') : 2;
  origins |= state_.contents(format);
  for (std::uint32_t i = 0; i < std::min<std::ptrdiff_t>(count, kArguments); ++i)
    origins |= state_.contents(argument(first + i, is_tail));
  return origins & ~kSocket;
}

Value Walk::call_api(std::string_view api, const Arguments& arguments, bool is_tail) {
  Value result{.kind = Kind::kResult, .id = static_cast<std::uint32_t>(at_)};
  const Model* model = tracer_.models_.of(api);
  if (model == nullptr) return result;
  if (model->arity != 0) note_arguments(arguments, model->arity);
  if (model->on_socket != nullptr && (arguments[0].origins & kSocket) != 0)
    model = model->on_socket;
  if (model->looks_up && arguments[*model->looks_up].is_constant())
    return {.kind = Kind::kLookedUp, .number = arguments[*model->looks_up].number};
  if (model->starts && arguments[*model->starts].is_constant()) {
    const FunctionId started = code_.starting_at(arguments[*model->starts].number);
    if (started != kNoFunction) call_function(started, {arguments[*model->starts + 1]});
  }
  const Origins data = gather(*model, arguments, is_tail);
  if (!model->sink.empty()) add_sinks(model->sink, data);
  Origins made = model->writes || model->returns ? extend(data) : 0;
  const Value& domain = arguments[0];
  const bool stays_here = model->opens_socket && domain.is_constant() &&
                          (domain.number == kLocalSocket || domain.number == kKernelSocket);
  if (!model->source.empty() && !stays_here) {
    made |= add_origin({.source = model->source, .path = {here()}});
    if (model->opens_socket) made |= kSocket;
  }
  if (model->writes) state_.fill(arguments[*model->writes], made);
  if (model->returns && model->writes == 0) result = arguments[0];
  if (model->returns) result.origins |= made;
  return result;
}

Value Walk::call_function(FunctionId callee, const Arguments& arguments) {
  Value result{.kind = Kind::kResult, .id = static_cast<std::uint32_t>(at_)};
  if (!follows_calls_) return result;
  Context context;
  std::array<Origins, kArguments> passed{};
  for (std::uint32_t i = 0; i < kArguments; ++i) {
    passed[i] = state_.contents(arguments[i]);
    if ((passed[i] & ~kSocket) != 0) context.followed |= 1U << i;
    if ((arguments[i].origins & kSocket) != 0) context.sockets |= 1U << i;
    if (arguments[i].kind == Kind::kEnv) context.envs |= 1U << i;
  }
  if (context.followed == 0 && context.sockets == 0 && !tracer_.interesting_[callee]) return result;
  const Trace* inside = tracer_.follow(callee, context);
  if (inside == nullptr) return result;
  for (const Trace::Sink& sink : inside->sinks) {
    if (sink.origin.source.empty())
      add_sinks(sink.capability, passed[sink.origin.parameter], sink.origin.path);
  }
  const auto bring_back = [&](Origins theirs) {
    Origins ours = theirs & kSocket;
    each_bit(theirs, [&](int bit) {
      const Origin& origin = inside->origins[bit];
      ours |= origin.source.empty() ? extend(passed[origin.parameter])
                                    : add_origin(extended(origin, here(), {}));
    });
    return ours;
  };
  for (std::uint32_t i = 0; i < kArguments; ++i)
    state_.fill(arguments[i], bring_back(inside->written[i]));
  result.origins = bring_back(inside->returned);
  return result;
}

}  // namespace tripod::native
