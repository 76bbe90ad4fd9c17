#include "flow/decoded_strings.h"

#include <algorithm>

#include "flow/interpreter/candidates.h"
#include "flow/interpreter/survey.h"

namespace tripod::flow {
namespace {

using namespace interpreter;

// A step is about one instruction.
constexpr std::int64_t kStepsPerApp = 40'000'000;
constexpr std::int64_t kStepsPerInstruction = 64;
constexpr std::int64_t kStepsPerMethod = 16'000'000;
constexpr std::size_t kMaxBytes = std::size_t{48} << 20;

std::int64_t steps_for(const program::Program& program) {
  std::int64_t steps = kStepsPerApp;
  for (const program::LinkedDex& dex : program.dex_files()) {
    steps += kStepsPerInstruction * dex.contents.instructions;
  }
  return steps;
}

std::pair<MethodId, std::uint32_t> place_of(const DecodedString& string) {
  return {string.method, string.offset};
}

class Search {
 public:
  Search(const program::Hierarchy& hierarchy, Notes& notes)
      : program_(hierarchy.program()),
        notes_(notes),
        members_(hierarchy),
        library_(program_),
        heap_(steps_for(program_), kMaxBytes),
        fields_(program_, members_, library_, heap_, [this](MethodId method) { survey(method); }),
        machine_(program_, members_, library_, heap_, fields_),
        candidates_(find_candidates(program_, members_, library_)) {}

  std::vector<DecodedString> run() && {
    // A survey may add more.
    for (std::size_t next = 0; next < candidates_.methods.size();) {
      survey(candidates_.methods[next++]);
    }
    return std::move(strings_);
  }

 private:
  // False if nothing was learnt.
  bool survey(Fields::Scope& scope) {
    const std::optional<program::Body> body = program_.body(scope.method);
    if (!body) return false;
    const std::size_t bytes =
        (kBytesPerUnit * body->code.units()) + (sizeof(Value) * body->code.registers);
    const std::optional<Routine> routine =
        heap_.reserve(bytes) ? machine_.prepare(scope.method) : std::nullopt;
    if (!routine) return false;
    Survey one(machine_, members_, library_, candidates_.decoders, scope, *routine);
    const std::size_t outer_base = machine_.enter(scope.method);
    const bool finished = one.run();
    machine_.leave(outer_base);
    if (finished) std::ranges::move(one.strings(), std::back_inserter(strings_));
    return finished;
  }

  void survey(MethodId method) {
    Fields::Scope* scope = machine_.is_too_deep() ? nullptr : fields_.open(method);
    if (scope == nullptr) return;
    const Heap::Entry entry(heap_, scope->region, kStepsPerMethod);
    const bool finished = survey(*scope);
    if (scope->region.exhausted) {
      notes_.gap("strings", program_.method_name(method),
                 "evaluating its string decoders ran out of budget");
    }
    fields_.close(finished);
    for (const FieldId field : fields_.hidden_text_fields(method)) {
      for (const program::Site site : members_.sites(field)) {
        candidates_.methods.push_back(site.method);
      }
    }
  }

  const program::Program& program_;
  Notes& notes_;
  Members members_;
  Library library_;
  Heap heap_;
  Fields fields_;
  Machine machine_;
  Candidates candidates_;
  std::vector<DecodedString> strings_;
};

}  // namespace

DecodedStrings DecodedStrings::find(const program::Hierarchy& hierarchy, Notes& notes) {
  DecodedStrings found;
  std::vector<DecodedString> all = Search(hierarchy, notes).run();
  std::ranges::stable_sort(all, {}, place_of);
  // One new-instance may lead to several constructors, and then it has no one value.
  for (auto at = all.begin(); at != all.end();) {
    const auto end = std::ranges::upper_bound(at, all.end(), place_of(*at), {}, place_of);
    if (end - at == 1) found.strings_.push_back(std::move(*at));
    at = end;
  }
  return found;
}

const DecodedString* DecodedStrings::at(program::MethodId method, std::uint32_t offset) const {
  const std::pair place(method, offset);
  const auto found = std::ranges::lower_bound(strings_, place, {}, place_of);
  return found != strings_.end() && place_of(*found) == place ? &*found : nullptr;
}

}  // namespace tripod::flow
