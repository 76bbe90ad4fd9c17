// One APK, or one module of an app bundle: a manifest with its code and resources.
#pragma once

#include "apk/file_type.h"
#include "apk/resources.h"
#include "apk/xml.h"
#include "archive/zip.h"

namespace tripod::apk {

inline constexpr std::string_view kManifestName = "AndroidManifest.xml";
inline constexpr std::string_view kBundleManifestName = "manifest/AndroidManifest.xml";
inline constexpr std::string_view kFirstDexName = "classes.dex";

FileType type_of(const archive::Zip& zip, const archive::Entry& entry);

class Module {
 public:
  // `bundle_folder` is empty for an APK, and such as "base/" in a bundle.
  explicit Module(std::shared_ptr<archive::Zip> zip, std::string bundle_folder = "")
      : zip_(std::move(zip)), folder_(std::move(bundle_folder)) {}

  archive::Zip& zip() const { return *zip_; }
  bool in_bundle() const { return !folder_.empty(); }

  // These two are null if there is none.
  const archive::Entry* find(std::string_view path) const;
  const archive::Entry* manifest_entry() const;

  // classes.dex, classes2.dex and so on, up to the first that is missing.
  std::vector<const archive::Entry*> dex_chain() const;

  Result<XmlDocument> manifest(Notes& notes) const;
  Result<XmlDocument> xml(const archive::Entry& entry, Notes& notes) const;
  // Null if there is none. One that cannot be read is a gap. `notes` must outlive it.
  std::unique_ptr<ResourceTable> table(Notes& notes) const;

 private:
  Result<Buffer> read_resource(const archive::Entry& entry, std::uint64_t limit,
                               Notes& notes) const;

  std::shared_ptr<archive::Zip> zip_;
  std::string folder_;
};

// The real content of an entry that is past a limit only because it is padded: the bytes that the
// 32-bit size at `size_offset` claims, if that is at most `limit`.
Result<Buffer> read_unpadded(archive::Zip& zip, const archive::Entry& entry,
                             std::size_t size_offset, std::uint64_t limit, Notes& notes);

}  // namespace tripod::apk
