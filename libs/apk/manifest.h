// The manifest, as Android's package parser reads it.
#pragma once

#include <functional>
#include <string>

#include "apk/resources.h"
#include "apk/xml.h"

namespace tripod::apk {

// What decides whether two APKs belong to one app.
struct Identity {
  std::string package;
  std::string split;  // Empty for a base APK.
  std::uint32_t version_code = 0;
};

Identity identity_of(const XmlDocument& manifest);

// The XML resource at a path, as text; empty if there is none.
using XmlText = std::function<std::string(std::string_view path)>;

// Reads manifests into one App: first the base, then each split, which can add only components and
// meta-data.
class AppReader {
 public:
  // `has_splits`: the sample holds more than this one APK.
  AppReader(const Resources& resources, XmlText xml_text, bool has_splits)
      : resources_(resources), xml_text_(std::move(xml_text)), has_splits_(has_splits) {}

  void add(const XmlDocument& manifest, const FileNotes& notes, bool is_base);
  pb::App finish();

 private:
  class Pass;

  const Resources& resources_;
  XmlText xml_text_;
  bool has_splits_;
  pb::App app_;
  // What components take from <application> unless they say otherwise.
  bool enabled_ = true;
  std::string permission_;
  std::string process_;
};

}  // namespace tripod::apk
