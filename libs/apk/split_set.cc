#include "apk/split_set.h"

#include <algorithm>
#include <set>

#include "apk/manifest.h"

namespace tripod::apk {
namespace {

using archive::Entry;
using archive::Zip;

// bundletool makes one for each language, density and processor, times its variants.
constexpr std::size_t kMaxMembers = 2000;
constexpr std::uint64_t kMaxDescriptionBytes = 1 << 20;

struct Member {
  Module module;
  Identity identity;
  Notes notes;
};

bool from_bundletool(const Zip& zip) { return zip.find("toc.pb") != nullptr; }

// One APK alone is a set only if its wrapper says so.
bool is_described_as_set(Zip& zip) {
  const auto says = [&](std::string_view name, std::string_view key) {
    const Entry* entry = zip.find(name);
    if (entry == nullptr || entry->size > kMaxDescriptionBytes) return false;
    Notes unwanted;
    const auto text = zip.read(*entry, archive::ReadPath::kExtract, unwanted);
    return text && as_text(text->bytes()).find(key) != std::string_view::npos;
  };
  return from_bundletool(zip) || says("manifest.json", "xapk_version") ||
         says("info.json", "apkm_version");
}

// The members that should be APKs. Nothing if there is something that only a feed would hold.
std::vector<const Entry*> candidates(const Zip& outer) {
  std::vector<const Entry*> found;
  for (const Entry& entry : outer.entries()) {
    // Game data is often a ZIP.
    if (entry.is_folder() || entry.name.ends_with(".obb")) continue;
    const FileType type = type_of(outer, entry);
    if (type.is_zip()) found.push_back(&entry);
    if (type.is_dex() || found.size() > kMaxMembers) return {};
  }
  // bundletool's splits come before the whole APKs that it makes for old devices.
  std::ranges::stable_partition(found,
                                [](const Entry* e) { return e->name.starts_with("splits/"); });
  return found;
}

Result<Member> open_member(Zip& outer, const Entry& entry) {
  Notes notes;
  Buffer content = TRIPOD_TRY(outer.read(entry, archive::ReadPath::kExtract, notes));
  Module module(std::make_shared<Zip>(TRIPOD_TRY(
      Zip::open(std::move(content), outer.path_of(entry) + "!/", outer.budget(), notes))));
  if (module.manifest_entry() != nullptr) module.zip().audit(*module.manifest_entry(), notes);
  // The package reads the manifest again, and notes its oddities then.
  Notes unwanted;
  Identity identity = identity_of(TRIPOD_TRY(module.manifest(unwanted)));
  return Member{std::move(module), std::move(identity), std::move(notes)};
}

}  // namespace

std::optional<Contents> find_split_set(const std::shared_ptr<Zip>& outer, Notes& notes) {
  const std::vector<const Entry*> entries = candidates(*outer);
  if (entries.empty() || (entries.size() == 1 && !is_described_as_set(*outer))) return std::nullopt;

  Contents contents{.format = pb::Sample::split_set, .outer = outer};
  std::optional<Identity> first;
  std::set<std::string> splits;
  std::set<std::pair<std::uint32_t, std::uint64_t>> known_code;
  Notes found;
  for (const Entry* entry : entries) {
    auto member = open_member(*outer, *entry);
    if (!member) return std::nullopt;
    const Identity& identity = member->identity;
    if (!first) first = identity;
    // A split may leave its version out.
    if (first->version_code == 0) first->version_code = identity.version_code;
    if (identity.package != first->package ||
        (identity.version_code != 0 && identity.version_code != first->version_code)) {
      return std::nullopt;
    }
    bool new_code = false;
    for (const Entry* dex : member->module.dex_chain()) {
      new_code |= known_code.emplace(dex->crc, dex->size).second;
    }
    if (splits.insert(identity.split).second) {
      found.merge(member->notes);
      const auto place = identity.split.empty() ? contents.modules.begin() : contents.modules.end();
      contents.modules.insert(place, std::move(member->module));
    } else if (!from_bundletool(*outer)) {
      return std::nullopt;
    } else if (new_code) {
      continue;  // A variant for other devices, with code of its own: an embedded app.
    }
    contents.members.push_back(entry);
  }
  notes.merge(found);
  return contents;
}

}  // namespace tripod::apk
