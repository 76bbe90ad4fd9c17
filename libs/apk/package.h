// One app, whatever container it came in.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "archive/budget.h"
#include "base/buffer.h"
#include "base/notes.h"
#include "base/result.h"
#include "proto/app.pb.h"

namespace tripod::apk {

struct NamedBytes {
  std::string name;
  Buffer content;
};

// What layouts tell the analysis of code.
struct LayoutFacts {
  std::vector<std::string> click_handlers;  // Method names from android:onClick.
  std::vector<std::string> classes;         // Custom views and fragments, with dots.
  std::vector<std::uint32_t> password_ids;  // Resource ids of password fields.
};

// An APK, a split set, an app bundle, a JAR or a bare DEX. Each part is read when first asked for,
// so a caller pays only for what it uses. What is odd or unreadable goes to notes(), and costs only
// itself.
class Package {
 public:
  virtual ~Package() = default;

  virtual pb::Sample::Format format() const = 0;
  virtual const pb::App& app() = 0;
  virtual std::vector<pb::Signer> signers() = 0;
  virtual std::vector<pb::FileEntry> files() = 0;
  virtual LayoutFacts layouts() = 0;
  // The default value of a string resource.
  virtual std::optional<std::string> string_resource(std::uint32_t id) = 0;

  // The DEX files that the device loads, in its order. An error if they pass the stated limit.
  virtual Result<std::vector<NamedBytes>> code() = 0;
  // Names of the files, other than code(), that hold an app or DEX code. Found by content.
  virtual std::vector<std::string> embedded() = 0;
  // A file by its name in files().
  virtual Result<Buffer> read(std::string_view name) = 0;

  virtual Notes& notes() = 0;
  // What is left for this package and all that is embedded in it to unpack.
  virtual std::shared_ptr<archive::OutputBudget> budget() const = 0;
};

// A ZIP of samples, to be unpacked by archive::Feed.
struct IsFeed {};

// Neither an app nor a feed.
struct Foreign {
  std::string description;  // "a Windows program", "an HTML error page"
  bool broken = false;      // A failed download, a damaged app, or one past a stated limit.
};

using Opened = std::variant<std::unique_ptr<Package>, IsFeed, Foreign>;

// Tells what `sample` is from its content alone.
Opened open(Buffer sample);

// One of `parent.embedded()`, which shares its parent's budget. There are no feeds inside an app: a
// ZIP that is not an app opens as a JAR, whose embedded() goes on. The caller bounds the depth.
Result<std::unique_ptr<Package>> open_embedded(Package& parent, std::string_view name);

}  // namespace tripod::apk
