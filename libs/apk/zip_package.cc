#include "apk/zip_package.h"

#include <algorithm>
#include <set>

#include "apk/file_list.h"
#include "apk/manifest.h"
#include "apk/signers.h"
#include "apk/xml_resources.h"
#include "base/limits.h"
#include "base/text.h"

namespace tripod::apk {
namespace {

using archive::Entry;
using archive::Zip;

constexpr std::uint32_t kStoredTableFromSdk = 30;
constexpr std::size_t kMaxXmlTextBytes = 16 << 10;
// All the XML resources of a large app come to a few megabytes.
constexpr std::uint64_t kMaxXmlResourceBytes = std::uint64_t{64} << 20;

class ZipPackage final : public Package {
 public:
  ZipPackage(Contents contents, Notes notes)
      : contents_(std::move(contents)), notes_(std::move(notes)) {}

  pb::Sample::Format format() const override { return contents_.format; }

  const pb::App& app() override {
    if (!app_) app_ = format() == pb::Sample::jar ? pb::App() : read_app();
    return *app_;
  }

  std::vector<pb::Signer> signers() override {
    if (signers_) return *signers_;
    Zip& base = contents_.modules.front().zip();
    signers_ = read_signers(base, notes_);
    for (const Module& module : contents_.modules) {
      if (&module.zip() == &base) continue;
      require_same_signers(*signers_, read_signers(module.zip(), notes_), module.zip().label(),
                           notes_);
    }
    return *signers_;
  }

  std::vector<pb::FileEntry> files() override { return file_list().entries(); }

  LayoutFacts layouts() override {
    if (layouts_) return *layouts_;
    LayoutReader reader(resources());
    for (const auto& [module, table] : tables_) {
      const std::vector<std::string_view> paths = table->layout_paths();
      for (const std::string_view path : std::set(paths.begin(), paths.end())) {
        if (const auto layout = xml_resource(*module, path)) reader.add(*layout);
      }
    }
    return layouts_.emplace(reader.finish());
  }

  std::optional<std::string> string_resource(std::uint32_t id) override {
    const Value value = resources().resolve({Value::kReference, id});
    return value.type == Value::kString ? std::optional(std::string(value.text)) : std::nullopt;
  }

  Result<std::vector<NamedBytes>> code() override {
    std::vector<NamedBytes> code;
    std::uint64_t total = 0;
    std::vector<Chain> chains;
    chains.reserve(contents_.modules.size());
    // Every limit is checked before anything large is inflated.
    for (const Module& module : contents_.modules) {
      chains.push_back(TRIPOD_TRY(reserve_chain(module, total)));
    }
    for (Chain& chain : chains) read_chain(chain, code);
    return code;
  }

  std::vector<std::string> embedded() override {
    if (!embedded_) embedded_ = file_list().embedded(notes_);
    return *embedded_;
  }

  Result<Buffer> read(std::string_view name) override { return file_list().read(name, notes_); }

  Notes& notes() override { return notes_; }
  std::shared_ptr<archive::OutputBudget> budget() const override {
    return contents_.outer->budget();
  }

 private:
  struct Chain {
    Zip* zip;
    std::vector<const Entry*> entries;
    std::map<const Entry*, Buffer> unpadded;
  };

  Result<Chain> reserve_chain(const Module& module, std::uint64_t& total) {
    Chain chain{&module.zip(), module.dex_chain()};
    for (const Entry* entry : chain.entries) {
      const std::uint64_t size = archive::plausible_size(*entry);
      Result<> allowed = fail("the code is larger than the limit of {} GiB", kMaxDexBytes >> 30);
      if (size <= kMaxDexBytes - total) allowed = chain.zip->reserve(*entry);
      if (allowed) {
        total += size;
        continue;
      }
      const auto start = read_unpadded_dex(*chain.zip, *entry, notes_);
      if (!start || start->size() > kMaxDexBytes - total) {
        return fail("{}: {}", printable(chain.zip->path_of(*entry)), allowed.error().message);
      }
      total += start->size();
      chain.unpadded.emplace(entry, *start);
    }
    return chain;
  }

  void read_chain(Chain& chain, std::vector<NamedBytes>& code) {
    std::vector<const Entry*> whole = chain.entries;
    std::erase_if(whole, [&](const Entry* entry) { return chain.unpadded.contains(entry); });
    const auto inflated = chain.zip->read_all(whole, archive::ReadPath::kExtract, notes_);
    auto next = inflated.begin();
    for (const Entry* entry : chain.entries) {
      const auto unpadded = chain.unpadded.find(entry);
      const Result<Buffer> content = unpadded == chain.unpadded.end() ? *next++ : unpadded->second;
      std::string name = to_utf8(chain.zip->path_of(*entry));
      if (content) {
        code.push_back({std::move(name), *content});
      } else {
        notes_.major_gap("broken-entry", name, content.error().message);
      }
    }
  }

  pb::App read_app() {
    AppReader reader(
        resources(), [this](std::string_view path) { return xml_text(path); },
        format() != pb::Sample::apk);
    for (const Module& module : contents_.modules) {
      const FileNotes notes(notes_, module.zip().path_of(*module.manifest_entry()));
      if (const auto manifest = module.manifest(notes_)) {
        reader.add(*manifest, notes, &module == &contents_.modules.front());
      } else {
        notes.major_gap("broken-manifest", manifest.error().message);
      }
    }
    pb::App app = reader.finish();
    const Module& base = contents_.modules.front();
    const Entry* table = base.find("resources.arsc");
    if (table != nullptr && app.target_sdk() >= kStoredTableFromSdk &&
        !base.zip().is_mappable(*table)) {
      notes_.quirk("arsc/not-mappable", base.zip().path_of(*table),
                   "the table is compressed or unaligned, which Android 11 refuses", pb::recovered);
    }
    return app;
  }

  const Resources& resources() {
    if (resources_) return *resources_;
    resources_.emplace();
    for (const Module& module : contents_.modules) {
      auto table = module.table(notes_);
      if (!table) continue;
      tables_.emplace_back(&module, table.get());
      resources_->add(std::move(table));
    }
    return *resources_;
  }

  std::optional<XmlDocument> xml_resource(const Module& module, std::string_view path) {
    const Entry* entry = module.find(path);
    if (entry == nullptr) return std::nullopt;
    archive::Head room;
    const Bytes head = module.zip().head(*entry, room);
    const bool is_xml =
        module.in_bundle() ? as_text(head).starts_with('\n') : may_be_binary_xml(head, entry->size);
    if (!is_xml) return std::nullopt;
    const FileNotes notes(notes_, module.zip().path_of(*entry));
    if (entry->size > xml_bytes_left_) {
      notes.gap("limit", "the app has more XML resources than the limit");
      return std::nullopt;
    }
    xml_bytes_left_ -= entry->size;
    module.zip().audit(*entry, notes_);
    // Shrinkers rewrite resources in ways that would be tampering in a manifest.
    auto document = module.xml(*entry, resource_oddities_);
    if (document) return *std::move(document);
    notes.gap("broken-xml", document.error().message);
    return std::nullopt;
  }

  std::string xml_text(std::string_view path) {
    const auto [place, is_new] = xml_texts_.try_emplace(std::string(path));
    for (std::size_t i = 0; is_new && i < tables_.size() && place->second.empty(); ++i) {
      if (const auto document = xml_resource(*tables_[i].first, path)) {
        place->second =
            shorten(to_text(*document, resources(), kMaxXmlTextBytes), kMaxXmlTextBytes);
        xml_bytes_left_ -= std::min(xml_bytes_left_, place->second.size());
      }
    }
    return place->second;
  }

  const FileList& file_list() {
    if (file_list_) return *file_list_;
    std::vector<Zip*> archives = {contents_.outer.get()};
    std::unordered_set<const Entry*> parts(contents_.members.begin(), contents_.members.end());
    for (const Module& module : contents_.modules) {
      if (&module.zip() != archives.back()) archives.push_back(&module.zip());
      for (const Entry* entry : module.dex_chain()) parts.insert(entry);
    }
    return file_list_.emplace(archives, parts, notes_);
  }

  Contents contents_;
  Notes notes_;
  Notes resource_oddities_;
  std::uint64_t xml_bytes_left_ = kMaxXmlResourceBytes;
  std::map<std::string, std::string> xml_texts_;
  std::vector<std::pair<const Module*, ResourceTable*>> tables_;
  std::optional<Resources> resources_;
  std::optional<pb::App> app_;
  std::optional<std::vector<pb::Signer>> signers_;
  std::optional<LayoutFacts> layouts_;
  std::optional<FileList> file_list_;
  std::optional<std::vector<std::string>> embedded_;
};

}  // namespace

std::unique_ptr<Package> make_package(Contents contents, Notes notes) {
  return std::make_unique<ZipPackage>(std::move(contents), std::move(notes));
}

}  // namespace tripod::apk
