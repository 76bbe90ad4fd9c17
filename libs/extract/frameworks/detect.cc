#include "extract/frameworks/detect.h"

#include <algorithm>
#include <set>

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
constexpr std::size_t kMaxFiles = 10'000;
constexpr std::size_t kMaxSigns = 6;

Sign sign(std::string where, std::string what) {
  Sign made;
  made.set_where(std::move(where));
  made.set_what(std::move(what));
  return made;
}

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
    for (const Profile::Source& source : profile.sources()) {
      const bool is_due = source.proves() || !found.signs.empty();
      if (is_due && (!source.last_resort() || found.scripts.empty())) gather(source, found);
    }
    if (found.signs.empty()) return std::nullopt;
    std::ranges::stable_sort(found.scripts, {}, &ScriptFile::library);
    return found;
  }

 private:
  void gather(const Profile::Source& source, Framework& found) {
    std::vector<const pb::FileEntry*> wanted;
    for (const pb::FileEntry& file : files_) {
      if (fits(source, file) && !taken_.contains(&file)) wanted.push_back(&file);
    }
    // The smallest first, so that one large file cannot hide the rest.
    std::ranges::stable_sort(wanted, {}, [](const pb::FileEntry* file) {
      return std::pair(file->type() == "elf" && !contains(file->name(), "arm64"), file->size());
    });
    for (const pb::FileEntry* file : wanted) {
      // Of a library, the copy for one processor is enough.
      if (file->type() == "elf" && libraries_.contains(base_name(file->name()))) continue;
      if (const Result<> added = add(source, *file, found); !added)
        app_.notes().major_gap("unread-script", file->name(), added.error().message);
    }
  }

  Result<> add(const Profile::Source& source, const pb::FileEntry& file, Framework& found) {
    if (read_ == kMaxFiles || file.size() > kMaxBytes - bytes_) {
      taken_.insert(&file);
      return fail("an app has a budget of {} MiB in {} scripts", kMaxBytes >> 20, kMaxFiles);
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
    if (file.type() == "elf") libraries_.insert(base_name(file.name()));
    if (source.proves() && found.signs.size() < kMaxSigns) {
      found.signs.push_back(sign(
          file.name(), is_marked ? "holds " + scripts::quote(*mark) : "holds " + script->format()));
    }
    if (!script) return {};
    const auto& parts = script->parts();
    const bool is_library = ends_with_any(file.name(), found.profile->library_files()) ||
                            (!parts.empty() && std::ranges::all_of(parts, &scripts::Part::library));
    found.scripts.push_back({file.name(), file.size(), is_library, std::move(script)});
    return {};
  }

  LoadedApp& app_;
  const std::vector<pb::FileEntry>& files_;
  std::set<const pb::FileEntry*> taken_;
  std::set<std::string_view> libraries_;
  std::uint64_t bytes_ = 0;
  std::size_t read_ = 0;
};

}  // namespace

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
