#include "binary/support.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "binary/app_libraries.h"
#include "binary/describe.h"
#include "binary/facts.h"
#include "binary/queries.h"
#include "extract/bundle.h"
#include "extract/paging.h"
#include "native/load.h"

namespace tripod::binary {
namespace {

// The first slice of a fat file is the sample's own Bundle, and each other is a child.
class StandAlone final : public extract::NativeSample {
 public:
  StandAlone(Buffer sample, native::Format format, const Knowledge& knowledge)
      : sample_(std::move(sample)) {
    for (native::Image& image : native::load(sample_.bytes(), format)) {
      origins_.push_back(
          slices_.empty() ? "" : fmt::format("slice{}-{}", slices_.size(), image.machine));
      slices_.emplace_back(std::move(image), "", knowledge);
    }
  }

  pb::Bundle bundle() override {
    pb::Bundle whole = bundle_of(0);
    for (std::size_t i = 1; i < slices_.size(); ++i) {
      pb::Sample& slice = *(*whole.add_children() = bundle_of(i)).mutable_sample();
      slice.set_sha256(sha256(slices_[i].image().file));
      slice.set_size(slices_[i].image().file.size());
    }
    whole.mutable_sample()->set_size(sample_.size());
    return whole;
  }

  Result<pb::Answer> answer(const pb::Query& query) override {
    const std::size_t slice = std::ranges::find(origins_, query.origin()) - origins_.begin();
    if (slice == origins_.size())
      return fail("it has no slice '{}'", shorten(printable(query.origin()), 200));
    pb::Answer answer = TRIPOD_TRY(answer_query(slices_[slice], query));
    if (slice != 0 || query.kind() != pb::Query::binaries) return answer;
    for (std::size_t i = 1; i < slices_.size(); ++i)
      (*answer.add_binaries() = describe(slices_[i], kAllSymbols)).set_file(origins_[i]);
    return answer;
  }

 private:
  pb::Bundle bundle_of(std::size_t slice) {
    LoadedBinary& binary = slices_[slice];
    pb::Bundle bundle;
    Notes notes;
    bundle.set_origin(origins_[slice]);
    bundle.mutable_sample()->set_format(sample_format(binary.image().format));
    note_gaps(binary, *bundle.add_binaries() = describe(binary, kListedSymbols), notes);
    bundle.mutable_binaries(0)->set_file(origins_[slice]);
    *bundle.mutable_code() = count_code(binary);
    Routes routes(binary);
    routes.add_own_entries();
    bundle.set_entry_points(routes.entry_count());
    bundle.set_reachable_methods(routes.reached_count());
    add_facts(binary, routes, false, bundle, notes);
    extract::sort_methods(bundle);
    notes.gap("native-code", "",
              "calls through pointers, data that passes through global variables, and strings that "
              "are encoded were not followed");
    extract::add_notes(notes, bundle);
    for (pb::Gap& gap : *bundle.mutable_gaps()) gap.set_origin(bundle.origin());
    return bundle;
  }

  Buffer sample_;
  std::deque<LoadedBinary> slices_;
  std::vector<std::string> origins_;
};

class Support final : public extract::NativeSupport {
 public:
  explicit Support(const pb::Catalogue& additions) : knowledge_(additions) {}

  std::unique_ptr<extract::NativeSample> open(const Buffer& sample) override {
    const auto format = native::format_of(sample.bytes());
    return format ? std::make_unique<StandAlone>(sample, *format, knowledge_) : nullptr;
  }

  std::unique_ptr<extract::NativeLibraries> libraries_of(extract::LoadedApp& app) override {
    return read_libraries(app, knowledge_);
  }

 private:
  Knowledge knowledge_;
};

}  // namespace

std::unique_ptr<extract::NativeSupport> make_support(const pb::Catalogue& additions) {
  return std::make_unique<Support>(additions);
}

}  // namespace tripod::binary
