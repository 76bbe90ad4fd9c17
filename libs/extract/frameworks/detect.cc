#include "extract/frameworks/detect.h"

#include <algorithm>
#include <set>

#include "apk/abi.h"
#include "extract/frameworks/cordova_config.h"
#include "extract/frameworks/pages.h"
#include "extract/indicators/words.h"
#include "extract/loaded_app.h"
#include "scripts/open.h"

namespace tripod::embedded {
std::string_view framework_profiles();
}

namespace tripod::extract {
namespace {

using Profile = pb::FrameworkProfile;
using Sign = pb::AppFramework::Sign;

constexpr std::uint64_t kMaxBytes = std::uint64_t{256} << 20;
// For what is unpacked or found in them.
constexpr std::uint64_t kMaxFootprint = std::uint64_t{512} << 20;
constexpr std::size_t kMaxFiles = 10'000;
constexpr std::size_t kMaxSigns = 6;

std::string_view base_name(std::string_view file) { return file.substr(file.rfind('/') + 1); }

bool ends_with_any(std::string_view name, const auto& endings) {
  return std::ranges::any_of(endings, [&](const std::string& end) { return name.ends_with(end); });
}

bool fits(const Profile::Source& source, const pb::FileEntry& file) {
  return (source.types().empty() || std::ranges::count(source.types(), file.type()) > 0) &&
         (source.endings().empty() || ends_with_any(file.name(), source.endings())) &&
         contains(file.name(), source.folder());
}

bool defines(const program::Program& program, const std::string& descriptor) {
  return program.find_class(program.find_type(descriptor)) != nullptr;
}

class Finder {
 public:
  explicit Finder(LoadedApp& app) : app_(app), files_(app.files()) {}

  std::optional<Framework> find(const Profile& profile) {
    Framework found{&profile};
    const program::Program& program = app_.program();
    for (const std::string& name : profile.classes()) {
      if (defines(program, name)) found.signs.push_back(sign(name, "is a class of its runtime"));
    }
    for (const std::string& text : profile.strings()) {
      const program::StringId id = program.find_string(text);
      if (!id || program.sites(id).empty()) continue;
      found.signs.push_back(sign(program.method_name(program.sites(id)[0].method),
                                 fmt::format("loads \"{}\", as its runtime does", text)));
    }
    if (profile.incidental() && !add_page_loader(found)) return std::nullopt;
    const auto is_proven = [&] {
      return profile.incidental() ? !found.scripts.empty() : !found.signs.empty();
    };
    for (const Profile::Source& source : profile.sources()) {
      const bool is_due = source.proves() || is_proven();
      if (is_due && (!source.last_resort() || found.scripts.empty())) gather(source, found);
    }
    if (!is_proven()) return std::nullopt;
    if (profile.configured()) read_cordova_config(app_, found);
    std::ranges::stable_sort(found.scripts, {}, &ScriptFile::library);
    return found;
  }

 private:
  std::vector<const pb::FileEntry*> files_of(const Profile::Source& source) const {
    std::vector<const pb::FileEntry*> wanted;
    for (const pb::FileEntry& file : files_) {
      if (fits(source, file) && !taken_.contains(&file)) wanted.push_back(&file);
    }
    return wanted;
  }

  bool add_page_loader(Framework& found) {
    const auto may_prove = [&](const Profile::Source& source) {
      return source.proves() && !files_of(source).empty();
    };
    if (std::ranges::none_of(found.profile->sources(), may_prove)) return false;
    const std::optional<Sign> loader = page_loader(app_);
    if (loader) found.signs.push_back(*loader);
    return loader.has_value();
  }

  void gather(const Profile::Source& source, Framework& found) {
    std::vector<const pb::FileEntry*> wanted = files_of(source);
    // The smallest first, so that one large file cannot hide the rest.
    std::ranges::stable_sort(wanted, {}, [](const pb::FileEntry* file) {
      return std::pair(file->type() == "elf" ? apk::split_abi(file->name()).first : 0,
                       file->size());
    });
    for (const pb::FileEntry* file : wanted) {
      if (is_copy(*file)) continue;
      const Result<> added = add(source, *file, found);
      // A file that only might have been a page is no reason to doubt the app.
      const bool is_major = !found.profile->incidental() || !source.endings().empty();
      if (!added) {
        (app_.notes().*(is_major ? &Notes::major_gap : &Notes::gap))("unread-script", file->name(),
                                                                     added.error().message);
      }
    }
  }

  // Of a library, the copy for one processor is enough. A namesake for the same one is no copy.
  bool is_copy(const pb::FileEntry& file) const {
    if (file.type() != "elf") return false;
    const auto [abi, name] = apk::split_abi(file.name());
    const auto known = libraries_.find(name);
    return known != libraries_.end() && known->second < abi;
  }

  Result<> add(const Profile::Source& source, const pb::FileEntry& file, Framework& found) {
    if (read_ == kMaxFiles || file.size() > kMaxBytes - bytes_ || footprint_ > kMaxFootprint) {
      taken_.insert(&file);
      return fail("an app has a budget of {} MiB in {} scripts, and of {} MiB for what they hold",
                  kMaxBytes >> 20, kMaxFiles, kMaxFootprint >> 20);
    }
    ++read_;
    bytes_ += file.size();
    const Buffer content = TRIPOD_TRY(app_.package().read(file.name()));
    const auto mark = std::ranges::find_if(source.holds(), [&](const std::string& text) {
      return contains(as_text(content.bytes()), text);
    });
    const bool is_marked = mark != source.holds().end();
    if (!is_marked && !source.holds().empty()) return {};
    std::unique_ptr<scripts::Script> script = scripts::open(file.name(), content);
    if (!script && !is_marked) return {};
    taken_.insert(&file);
    if (const auto [abi, name] = apk::split_abi(file.name()); file.type() == "elf")
      libraries_.emplace(name, abi);
    if (source.proves() && found.signs.size() < kMaxSigns) {
      found.signs.push_back(sign(
          file.name(), is_marked ? "holds " + scripts::quote(*mark) : "holds " + script->format()));
    }
    if (!script) return {};
    footprint_ += script->footprint();
    const auto& parts = script->parts();
    const bool is_library = ends_with_any(file.name(), found.profile->library_files()) ||
                            (!parts.empty() && std::ranges::all_of(parts, &scripts::Part::library));
    found.scripts.push_back({file.name(), file.size(), is_library, std::move(script)});
    return {};
  }

  LoadedApp& app_;
  const std::vector<pb::FileEntry>& files_;
  std::set<const pb::FileEntry*> taken_;
  std::map<std::string, std::size_t> libraries_;  // With the rank of the processor.
  std::uint64_t bytes_ = 0;
  std::uint64_t footprint_ = 0;
  std::size_t read_ = 0;
};

}  // namespace

Sign sign(std::string where, std::string what) {
  Sign made;
  made.set_where(std::move(where));
  made.set_what(std::move(what));
  return made;
}

const pb::FrameworkProfiles& framework_profiles() {
  static const pb::FrameworkProfiles kProfiles = [] {
    pb::FrameworkProfiles parsed;
    parsed.ParseFromString(std::string(embedded::framework_profiles()));
    return parsed;
  }();
  return kProfiles;
}

std::string ScriptFile::part_name(std::uint32_t part) const {
  return fmt::format("{}!{}#{}", name, script->parts()[part].label, part);
}

pb::CodePoint ScriptFile::cite(const scripts::Literal& literal, scripts::Place place) const {
  pb::CodePoint point;
  point.set_method(part_name(place.part));
  point.set_offset(place.offset);
  point.set_code(scripts::quote(literal.text));
  const scripts::Part& part = script->parts()[place.part];
  for (scripts::Line& line : part.source.empty() ? scripts::Lines() : part.list()) {
    if (line.offset > place.offset) break;
    point.set_offset(line.offset);
    point.set_code(std::move(line.text));
  }
  return point;
}

std::vector<Framework> find_frameworks(LoadedApp& app) {
  Finder finder(app);
  std::vector<Framework> found;
  for (const Profile& profile : framework_profiles().frameworks()) {
    const auto includes_it = [&](const Framework& one) {
      return one.profile->includes() == profile.id();
    };
    if (std::ranges::any_of(found, includes_it)) continue;
    if (std::optional<Framework> one = finder.find(profile)) found.push_back(*std::move(one));
  }
  return found;
}

std::vector<pb::AppFramework> find_packers(LoadedApp& app) {
  // A packer's files are code, or are encrypted.
  std::vector<const pb::FileEntry*> binaries;
  for (const pb::FileEntry& file : app.files()) {
    if (is_listed(file.type(), "elf data dex zip")) binaries.push_back(&file);
  }
  std::vector<pb::AppFramework> found;
  for (const pb::PackerProfile& profile : framework_profiles().packers()) {
    pb::AppFramework packer;
    for (const std::string& name : profile.classes()) {
      if (defines(app.program(), name)) *packer.add_signs() = sign(name, "is its stub");
    }
    for (const pb::FileEntry* file : binaries) {
      const std::string_view name = base_name(file->name());
      const auto starts_it = [&](const std::string& start) { return name.starts_with(start); };
      if (std::cmp_less(packer.signs_size(), kMaxSigns) &&
          std::ranges::any_of(profile.files(), starts_it))
        *packer.add_signs() =
            sign(file->name(), "is a binary file with the name of one of its own");
    }
    if (packer.signs().empty()) continue;
    packer.set_name(profile.name());
    packer.set_packer(true);
    found.push_back(std::move(packer));
  }
  return found;
}

}  // namespace tripod::extract
