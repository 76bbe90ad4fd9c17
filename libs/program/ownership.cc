#include "program/ownership.h"

#include <algorithm>
#include <numeric>

#include "base/class_names.h"
#include "program/lists.h"
#include "program/named_types.h"
#include "program/platform.h"

namespace tripod::program {
namespace {

constexpr std::uint32_t kSmallestLibrary = 12;
// More library classes than this lead to any class that is really part of a library's workings.
constexpr std::size_t kLargestPlant = 64;
// The same, where nothing but the use of a common API speaks against the class.
constexpr std::size_t kLargestDoubtfulPlant = 16;

enum class Naming : std::uint8_t { kOther, kOwn, kLibrary, kForeignApi, kRareApi };

class Prefixes {
 public:
  explicit Prefixes(const auto& written) : sorted_(written.begin(), written.end()) {
    std::ranges::sort(sorted_);
  }
  bool cover(std::string_view name) const {
    const auto after = std::ranges::upper_bound(sorted_, name);
    return after != sorted_.begin() && name.starts_with(after[-1]);
  }

 private:
  std::vector<std::string_view> sorted_;
};

// Resource tables are generated under the app's package, and libraries do read them.
bool is_generated(std::string_view name) {
  return name.find("/R$") != std::string_view::npos || name.ends_with("/DataBinderMapperImpl;");
}

std::vector<Naming> name_types(const Program& program, const pb::App& app) {
  const std::string own(package_of(descriptor_of(app.package() + ".")));
  const Prefixes libraries(framework().library_packages());
  const Prefixes foreign(framework().foreign_to_libraries());
  const Prefixes rare(framework().rare_in_libraries());
  std::vector<Naming> naming(program.type_count());
  for (TypeId type{0}; type.value < program.type_count(); ++type.value) {
    const std::string_view name = program.descriptor(type);
    Naming& named = naming[type.value];
    if (program.find_class(type) == nullptr) {
      if (foreign.cover(name)) named = Naming::kForeignApi;
      if (rare.cover(name)) named = Naming::kRareApi;
    } else if (name.starts_with(own)) {
      if (!is_generated(name)) named = Naming::kOwn;
    } else if (libraries.cover(name)) {
      named = Naming::kLibrary;
    }
  }
  return naming;
}

// How the classes with a library's name refer to each other, and which of them were planted there.
class Survey {
 public:
  Survey(const Program& program, const pb::App& app)
      : program_(program),
        naming_(name_types(program, app)),
        library_(program.type_count()),
        marks_(program.type_count()),
        tried_(program.type_count()) {
    read_references();
    for (MethodId id{0}; id.value < program.method_count(); ++id.value)
      note_users(id, program.method(id).owner);
    for (FieldId id{0}; id.value < program.field_count(); ++id.value)
      note_users(id, program.field(id).owner);
    for (const pb::Component& component : app.components()) {
      const TypeId type = program.find_type(descriptor_of(component.name()));
      if (type && library_[type.value] && component.enabled()) suspects_.push_back(type);
    }
  }

  std::vector<bool> find_libraries() && {
    drop_strays();
    for (const TypeId type : leading_to(foreign_, SIZE_MAX)) {
      library_[type.value] = false;
      suspects_.push_back(type);
    }
    claim_clusters(std::move(suspects_), kLargestPlant);
    claim_clusters(std::move(doubtful_), kLargestDoubtfulPlant);
    return std::move(library_);
  }

 private:
  void read_references() {
    std::vector<TypeId> last_referrer(program_.type_count());
    for (const Class& defined : program_.classes()) {
      const TypeId type = defined.type;
      if (naming_[type.value] != Naming::kLibrary) continue;
      bool knows_the_app = false;
      each_named_type(program_, defined, [&](TypeId named) {
        const Naming naming = naming_[named.value];
        if ((naming != Naming::kLibrary && naming != Naming::kOwn) || named == type) return;
        if (std::exchange(last_referrer[named.value], type) == type) return;
        knows_the_app |= naming == Naming::kOwn;
        if (naming == Naming::kLibrary) references_.emplace_back(type, named);
      });
      library_[type.value] = !knows_the_app;
      if (knows_the_app) suspects_.push_back(type);
    }
    referrers_ = Lists<TypeId>(program_.type_count(), [&](auto add) {
      for (const auto& [from, to] : references_) add(to.value, from);
    });
  }

  void note_users(auto member, TypeId owner) {
    const Naming naming = naming_[owner.value];
    if (naming != Naming::kForeignApi && naming != Naming::kRareApi) return;
    for (const Site site : program_.sites(member)) {
      const TypeId user = program_.method(site.method).owner;
      if (naming_[user.value] == Naming::kLibrary)
        (naming == Naming::kForeignApi ? foreign_ : doubtful_).push_back(user);
    }
  }

  void drop_strays() {
    std::vector<std::uint32_t> leaders(program_.type_count());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto web_of = [&](std::uint32_t type) {
      while (leaders[type] != type) type = leaders[type] = leaders[leaders[type]];
      return type;
    };
    for (const auto& [from, to] : references_) leaders[web_of(from.value)] = web_of(to.value);
    std::vector<std::uint32_t> sizes(program_.type_count());
    for (const Class& defined : program_.classes()) ++sizes[web_of(defined.type.value)];
    for (const Class& defined : program_.classes()) {
      if (sizes[web_of(defined.type.value)] < kSmallestLibrary)
        library_[defined.type.value] = false;
    }
  }

  // `types` and the classes that lead to them; none if those are more than `most`.
  std::vector<TypeId> leading_to(std::vector<TypeId> types, std::size_t most) {
    ++mark_;
    for (const TypeId type : types) marks_[type.value] = mark_;
    for (std::size_t i = 0; i < types.size(); ++i) {
      for (const TypeId referrer : referrers_[types[i].value]) {
        if (std::exchange(marks_[referrer.value], mark_) != mark_) types.push_back(referrer);
        if (types.size() > most) return {};
      }
    }
    return types;
  }

  // Claims each class to which few lead, along with those few, and goes on to what they name.
  void claim_clusters(std::vector<TypeId> pending, std::size_t most) {
    std::vector<bool> claimed(program_.type_count());
    while (!pending.empty()) {
      const TypeId next = pending.back();
      pending.pop_back();
      if (tried_[next.value]) continue;
      tried_[next.value] = true;
      for (const TypeId type : leading_to({next}, most)) {
        if (claimed[type.value]) continue;
        claimed[type.value] = true;
        library_[type.value] = false;
        each_named_type(program_, *program_.find_class(type), [&](TypeId named) {
          if (library_[named.value] && !tried_[named.value]) pending.push_back(named);
        });
      }
    }
  }

  const Program& program_;
  const std::vector<Naming> naming_;
  std::vector<bool> library_;
  std::vector<std::pair<TypeId, TypeId>> references_;
  Lists<TypeId> referrers_;
  std::vector<TypeId> foreign_;
  std::vector<TypeId> suspects_;
  std::vector<TypeId> doubtful_;
  std::vector<std::uint32_t> marks_;
  std::uint32_t mark_ = 0;
  std::vector<bool> tried_;
};

}  // namespace

Ownership::Ownership(const Program& program, const pb::App& app)
    : program_(program), library_(Survey(program, app).find_libraries()) {}

}  // namespace tripod::program
