#include "extract/session.h"

#include <map>
#include <set>

#include "apk/file_type.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalogue/built_in.h"
#include "extract/bundle.h"
#include "extract/other_hashes.h"
#include "extract/queries.h"

namespace tripod::extract {
namespace {

constexpr int kMaxChildren = 64;

std::string origin_of(const std::string& parent, const std::string& name) {
  return (parent.empty() ? "" : parent + "!/") + to_utf8(name);
}

}  // namespace

class Session::State {
 public:
  State(Buffer sample, pb::Catalogue additions, NativeSupport* native)
      : sample_(sample),
        additions_(std::move(additions)),
        native_(native),
        opened_(apk::open(std::move(sample))) {
    if (native != nullptr && std::holds_alternative<apk::Foreign>(opened_))
      binary_ = native->open(sample_);
    if (auto* package = std::get_if<std::unique_ptr<apk::Package>>(&opened_))
      add_app("", std::move(*package));
  }

  bool is_feed() const { return std::holds_alternative<apk::IsFeed>(opened_); }

  bool has_native_code(const std::string& origin) {
    if (std::holds_alternative<apk::Foreign>(opened_))
      return apk::file_type(sample_.bytes().first(std::min<std::size_t>(sample_.size(), 64)))
          .is_native();
    if (is_feed()) return false;
    const Result<LoadedApp*> app = find_app(origin);
    return app && std::ranges::count((*app)->files(), "elf", &pb::FileEntry::type) > 0;
  }

  pb::Extraction extract() {
    pb::Extraction extraction;
    std::future<pb::Sample> hashes;
    if (binary_ || !apps_.empty()) hashes = other_hashes(sample_);
    if (is_feed()) {
      extraction.set_feed(true);
    } else if (binary_) {
      *extraction.mutable_bundle() = binary_->bundle();
      extraction.mutable_bundle()->mutable_sample()->MergeFrom(hashes.get());
    } else if (const auto* foreign = std::get_if<apk::Foreign>(&opened_)) {
      extraction.mutable_unsupported()->set_description(foreign->description);
      extraction.mutable_unsupported()->set_broken(foreign->broken);
    } else if (LoadedApp& app = apps_.at(""); app.program(), !app.code_error().empty()) {
      extraction.mutable_unsupported()->set_description("an app that is past a limit: " +
                                                        app.code_error());
      extraction.mutable_unsupported()->set_broken(true);
    } else {
      pb::Bundle& bundle = *extraction.mutable_bundle();
      Family family;
      bundle = describe(app, "", 0, family);
      bundle.mutable_children()->Swap(&family.children);
      bundle.mutable_sample()->set_size(sample_.size());
      bundle.mutable_sample()->MergeFrom(hashes.get());
    }
    return extraction;
  }

  Result<pb::Answer> answer(const pb::Query& query) {
    if (is_feed()) return fail("it is an archive of samples, not one app; scan it, or unpack it");
    if (binary_) return binary_->answer(query);
    if (const auto* foreign = std::get_if<apk::Foreign>(&opened_))
      return fail("it is {}", foreign->description);
    return answer_query(*TRIPOD_TRY(find_app(query.origin())), query);
  }

 private:
  // The apps found inside the sample so far, at every depth.
  struct Family {
    google::protobuf::RepeatedPtrField<pb::Bundle> children;
    std::set<std::string> hashes;
  };

  LoadedApp& add_app(const std::string& origin, std::unique_ptr<apk::Package> package) {
    const auto load = [this]() -> const pb::Catalogue& {
      return catalogue_ ? *catalogue_ : catalogue_.emplace(catalogue::built_in(additions_));
    };
    return apps_.try_emplace(origin, std::move(package), load, native_).first->second;
  }

  Result<LoadedApp*> open_child(LoadedApp& parent, const std::string& name,
                                const std::string& origin) {
    if (const auto known = apps_.find(origin); known != apps_.end()) return &known->second;
    return &add_app(origin, TRIPOD_TRY(apk::open_embedded(parent.package(), name)));
  }

  Result<LoadedApp*> find_app(const std::string& wanted) {
    if (const auto known = apps_.find(wanted); known != apps_.end()) return &known->second;
    LoadedApp* app = &apps_.at("");
    std::string origin;
    for (unsigned depth = 0; depth < kMaxNesting; ++depth) {
      const std::string parent = origin;
      for (const std::string& name : app->package().embedded()) {
        const std::string candidate = origin_of(parent, name);
        if (wanted != candidate && !wanted.starts_with(candidate + "!/")) continue;
        app = TRIPOD_TRY(open_child(*app, name, candidate));
        origin = candidate;
        break;
      }
      if (origin == wanted) return app;
    }
    return fail("no app or DEX file is embedded at '{}'", shorten(printable(wanted), 200));
  }

  pb::Bundle describe(LoadedApp& app, const std::string& origin, unsigned depth, Family& family) {
    pb::Bundle bundle = build_bundle(app);
    bundle.set_origin(origin);
    bundle.mutable_sample()->set_format(app.package().format());
    for (const std::string& name : app.package().embedded()) {
      const Result<> added = add_child(app, name, origin_of(origin, name), depth + 1, family);
      if (!added) app.notes().major_gap("unread-child", name, added.error().message);
    }
    add_notes(app.notes(), bundle);
    for (pb::Gap& gap : *bundle.mutable_gaps()) gap.set_origin(origin);
    for (pb::Indicator& indicator : *bundle.mutable_indicators()) indicator.set_origin(origin);
    return bundle;
  }

  Result<> add_child(LoadedApp& parent, const std::string& name, const std::string& origin,
                     unsigned depth, Family& family) {
    if (depth > kMaxNesting) return fail("it is nested more than {} deep", kMaxNesting);
    if (family.children.size() >= kMaxChildren)
      return fail("the sample holds more than {} apps", kMaxChildren);
    const Buffer content = TRIPOD_TRY(parent.package().read(name));
    const std::string hash = sha256(content.bytes());
    if (!family.hashes.insert(hash).second) return {};
    std::future<pb::Sample> hashes = other_hashes(content);
    LoadedApp& child = *TRIPOD_TRY(open_child(parent, name, origin));
    child.program();
    if (!child.code_error().empty()) return fail("{}", child.code_error());
    pb::Bundle& bundle = *family.children.Add();
    bundle = describe(child, origin, depth, family);
    bundle.mutable_sample()->set_sha256(hash);
    bundle.mutable_sample()->set_size(content.size());
    bundle.mutable_sample()->MergeFrom(hashes.get());
    // An archive of pictures or data is no child, though it may have held some.
    if (bundle.code().dex_files() == 0 && bundle.app().package().empty() && bundle.gaps().empty()) {
      family.children.erase(std::ranges::find(family.children, origin, &pb::Bundle::origin));
    }
    apps_.erase(origin);
    return {};
  }

  Buffer sample_;
  pb::Catalogue additions_;
  std::optional<pb::Catalogue> catalogue_;
  NativeSupport* native_;
  apk::Opened opened_;
  std::unique_ptr<NativeSample> binary_;
  std::map<std::string, LoadedApp> apps_;  // By origin.
};

Session::Session(Buffer sample, pb::Catalogue additions, NativeSupport* native)
    : state_(std::make_unique<State>(std::move(sample), std::move(additions), native)) {}

Session::~Session() = default;

bool Session::is_feed() const { return state_->is_feed(); }

bool Session::has_native_code(const std::string& origin) { return state_->has_native_code(origin); }

pb::Extraction Session::extract() { return state_->extract(); }

pb::Answer Session::answer(const pb::Query& query) {
  Result<pb::Answer> answer = state_->answer(query);
  if (answer) return *std::move(answer);
  pb::Answer refusal;
  refusal.set_error(to_utf8(answer.error().message));
  return refusal;
}

}  // namespace tripod::extract
