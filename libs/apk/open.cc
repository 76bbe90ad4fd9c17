// Telling what a sample is.
#include <algorithm>

#include "apk/split_set.h"
#include "base/limits.h"

namespace tripod::apk {
namespace {

using archive::Entry;
using archive::OutputBudget;
using archive::Zip;

constexpr std::size_t kMaxBundleModules = 1000;
// A few overlapping members of a feed cost only themselves.
constexpr std::ptrdiff_t kMaxDamagedMembers = 8;

class BareDex final : public Package {
 public:
  BareDex(Buffer file, std::shared_ptr<OutputBudget> budget)
      : file_(std::move(file)), budget_(std::move(budget)) {}

  pb::Sample::Format format() const override { return pb::Sample::dex; }
  const pb::App& app() override { return pb::App::default_instance(); }
  std::vector<pb::Signer> signers() override { return {}; }
  LayoutFacts layouts() override { return {}; }
  std::optional<std::string> string_resource(std::uint32_t /*id*/) override { return std::nullopt; }
  std::vector<std::string> embedded() override { return {}; }
  Notes& notes() override { return notes_; }
  std::shared_ptr<OutputBudget> budget() const override { return budget_; }

  std::vector<pb::FileEntry> files() override {
    pb::FileEntry entry;
    entry.set_name(std::string(kFirstDexName));
    entry.set_size(file_.size());
    entry.set_type("dex");
    return {entry};
  }

  Result<std::vector<NamedBytes>> code() override {
    return std::vector<NamedBytes>{{std::string(kFirstDexName), file_}};
  }

  Result<Buffer> read(std::string_view name) override {
    if (name != kFirstDexName) return fail("a bare DEX has one file, {}", kFirstDexName);
    return file_;
  }

 private:
  Buffer file_;
  std::shared_ptr<OutputBudget> budget_;
  Notes notes_;
};

Foreign broken(std::string description) { return {std::move(description), true}; }

// APKMirror's first format began with the parameters of its key derivation: after a flag byte, an
// algorithm byte and two 64-bit limits, the second a count of bytes of memory.
bool is_encrypted_apkm(Bytes file) {
  ByteReader reader(file, 1);
  const std::uint8_t algorithm = reader.u8();
  const std::uint64_t passes = reader.u64();
  const std::uint64_t memory = reader.u64();
  return (algorithm == 1 || algorithm == 2) && passes >= 1 && passes <= 64 && memory >= 8192 &&
         memory <= 1U << 30;
}

Foreign describe(Bytes file, FileType type) {
  if (type.name == "empty") return broken("an empty file, so its download or copy failed");
  if (type.name == "html" || type.name == "json") {
    return broken(fmt::format("{} error page or another web response, saved in place of a sample",
                              type.name == "html" ? "an HTML" : "a JSON"));
  }
  if (type.name == "xml" &&
      as_text(file).substr(0, 256).find("<Error>") != std::string_view::npos) {
    return broken("an XML error page, saved in place of a sample");
  }
  if (type.name == "data" && is_encrypted_apkm(file)) {
    return {"an APKM in the old encrypted form, which is not supported; download it again"};
  }
  if (as_text(file).substr(0, 262).ends_with("ustar")) return {"a tar archive; unpack it first"};
  return {std::string(type.description)};
}

bool has_dex(const Zip& zip) {
  const Entry* entry = zip.find(kFirstDexName);
  return entry != nullptr && (!entry->marked_encrypted() || type_of(zip, *entry).is_dex());
}

// The "encrypted" flag cannot tell a tampered APK from a locked archive. Readable content can.
bool is_apk(const Zip& zip) {
  const Entry* manifest = zip.find(kManifestName);
  if (manifest == nullptr) return false;
  archive::Head room;
  return may_be_binary_xml(zip.head(*manifest, room), manifest->size) || has_dex(zip);
}

std::vector<Module> bundle_modules(const std::shared_ptr<Zip>& zip) {
  std::vector<Module> modules;
  const Entry* base = zip->find(fmt::format("base/{}", kBundleManifestName));
  if (base == nullptr && zip->find("BundleConfig.pb") == nullptr) return modules;
  for (const Entry& entry : zip->entries()) {
    const std::size_t folder_size = entry.name.find('/') + 1;
    if (folder_size == 0 || entry.name.substr(folder_size) != kBundleManifestName ||
        zip->find(entry.name) != &entry ||
        (modules.size() >= kMaxBundleModules && &entry != base)) {
      continue;
    }
    modules.emplace(&entry == base ? modules.begin() : modules.end(), zip,
                    std::string(entry.name.substr(0, folder_size)));
  }
  return modules;
}

bool holds(const Zip& zip, bool (FileType::*wanted)() const) {
  return std::ranges::any_of(zip.entries(),
                             [&](const Entry& entry) { return (type_of(zip, entry).*wanted)(); });
}

std::optional<Contents> find_app(const std::shared_ptr<Zip>& zip, Notes& notes) {
  if (is_apk(*zip)) return Contents{pb::Sample::apk, zip, {Module(zip)}};
  if (auto modules = bundle_modules(zip); !modules.empty()) {
    return Contents{pb::Sample::aab, zip, std::move(modules)};
  }
  // A feed may have a member called classes.dex, but then it has apps too.
  if (has_dex(*zip) &&
      (zip->find("META-INF/MANIFEST.MF") != nullptr || zip->find("resources.arsc") != nullptr ||
       !holds(*zip, &FileType::is_zip))) {
    return Contents{pb::Sample::jar, zip, {Module(zip)}};
  }
  return find_split_set(zip, notes);
}

// An archive that is no app is a feed, unless it is a document or a program of another kind.
Opened describe_archive(const Zip& zip) {
  const auto has = [&](std::string_view name) { return zip.find(name) != nullptr; };
  const auto any = [&](auto test) { return std::ranges::any_of(zip.entries(), test); };
  if (std::ranges::count(zip.entries(), true, &Entry::overlaps) > kMaxDamagedMembers) {
    return broken("a ZIP archive whose entries overlap, as in a decompression bomb");
  }
  if (any([](const Entry& entry) { return entry.marked_encrypted(); })) return IsFeed{};
  if (has("[Content_Types].xml")) {
    return Foreign{has("AppxManifest.xml") ? "a Windows app package" : "an Office document"};
  }
  if (has("mimetype") && (has("content.xml") || has("META-INF/container.xml"))) {
    return Foreign{"an OpenDocument file or an e-book"};
  }
  if (any([](const Entry& entry) {
        return entry.name.starts_with("Payload/") && entry.name.ends_with(".app/Info.plist");
      })) {
    return Foreign{"an iOS app"};
  }
  if (const Entry* manifest = zip.find(kManifestName)) {
    if (has("classes.jar")) return Foreign{"an Android library (AAR), which has no DEX code"};
    if (type_of(zip, *manifest).name != "xml") {
      return broken("a damaged APK, with no code and a manifest that cannot be read");
    }
  }
  if (any([](const Entry& entry) { return entry.name.ends_with(".class"); }) &&
      has("META-INF/MANIFEST.MF") && !holds(zip, &FileType::is_dex)) {
    return Foreign{"a Java archive with no DEX code"};
  }
  return IsFeed{};
}

Opened package_of(Contents contents, Notes notes) {
  const Zip& zip = *contents.outer;
  if (zip.file().size() > kMaxAppBytes) {
    return broken(fmt::format("an app larger than the limit of {} GiB", kMaxAppBytes >> 30));
  }
  if (const std::uint64_t size = zip.directory().prefix_size; size != 0) {
    const FileType type =
        file_type(zip.file().bytes().first(std::min(size, sizeof(archive::Head))));
    notes.tampering("zip/prefix", "",
                    fmt::format("{} bytes come before the archive: {}", size, type.description),
                    pb::recovered);
  }
  if (contents.format == pb::Sample::jar && zip.find("resources.arsc") != nullptr) {
    notes.major_gap("broken-manifest", kManifestName, "it is missing");
  }
  return make_package(std::move(contents), std::move(notes));
}

bool may_end_in_archive(Bytes file) {
  constexpr std::size_t kSearched = 22 + 0xffff;
  return as_text(file.last(std::min(file.size(), kSearched))).find(archive::kEndSignature) !=
         std::string_view::npos;
}

Opened open_within(Buffer sample, const std::shared_ptr<OutputBudget>& budget, bool is_embedded) {
  const Bytes bytes = sample.bytes();
  const FileType type = file_type(bytes.first(std::min(bytes.size(), sizeof(archive::Head))));
  if (as_text(bytes).starts_with(archive::kEndSignature))
    return broken(std::string(type.description));
  if (type.is_zip() || may_end_in_archive(bytes)) {
    Notes notes;
    auto opened = Zip::open(sample, "", budget, notes);
    if (!opened && type.is_zip()) {
      return broken("a ZIP archive that cannot be read: " + opened.error().message);
    }
    if (opened) {
      const auto zip = std::make_shared<Zip>(*std::move(opened));
      if (auto app = find_app(zip, notes)) return package_of(*std::move(app), std::move(notes));
      if (type.is_zip() && !is_embedded) return describe_archive(*zip);
      if (type.is_zip()) return package_of({pb::Sample::jar, zip, {Module(zip)}}, std::move(notes));
    }
  }
  if (!type.is_dex()) return describe(bytes, type);
  if (bytes.size() > kMaxDexBytes) {
    return broken(fmt::format("a DEX file larger than the limit of {} GiB", kMaxDexBytes >> 30));
  }
  return std::make_unique<BareDex>(std::move(sample), budget);
}

}  // namespace

Opened open(Buffer sample) {
  const auto budget = std::make_shared<OutputBudget>(sample.size());
  return open_within(std::move(sample), budget, false);
}

Result<std::unique_ptr<Package>> open_embedded(Package& parent, std::string_view name) {
  Opened opened = open_within(TRIPOD_TRY(parent.read(name)), parent.budget(), true);
  if (const auto* foreign = std::get_if<Foreign>(&opened))
    return fail("it is {}", foreign->description);
  return std::get<std::unique_ptr<Package>>(std::move(opened));
}

}  // namespace tripod::apk
