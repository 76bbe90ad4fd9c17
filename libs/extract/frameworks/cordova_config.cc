#include "extract/frameworks/cordova_config.h"

#include <algorithm>

#include "apk/xml.h"
#include "extract/indicators/words.h"
#include "extract/loaded_app.h"

namespace tripod::extract {
namespace {

constexpr std::uint64_t kMaxFileBytes = 1 << 20;
constexpr std::uint64_t kMaxSearchedBytes = 32 << 20;
constexpr std::size_t kMaxValueBytes = 2048;
constexpr std::size_t kMaxServices = 2000;

std::string_view attribute(const apk::XmlElement& element, std::string_view name) {
  const apk::XmlAttribute* found = element.find("", name);
  return found == nullptr ? "" : found->raw.value_or(found->value.text).substr(0, kMaxValueBytes);
}

void add_first_page(const pb::FileEntry& file, std::string_view url, Framework& framework) {
  auto script = std::make_unique<scripts::Script>(Buffer());
  script->set_format("Cordova's configuration, which loads the app from a server");
  script->add_row("strings", script->intern(script->keep(std::string(url))), 0,
                  scripts::Role::kValue);
  framework.scripts.push_back({file.name(), file.size(), false, std::move(script)});
}

// As Cordova's ConfigXmlParser reads it.
void add_config(const pb::FileEntry& file, const apk::XmlDocument& config, Framework& framework) {
  std::string_view service;
  std::string_view java_class;
  std::string_view first_page;
  for (const apk::XmlElement& element : config.elements) {
    const std::string_view name = attribute(element, "name");
    if (element.name == "content") first_page = attribute(element, "src");
    if (element.name == "feature") std::tie(service, java_class) = std::pair(name, "");
    if (element.name != "param") continue;
    if (name == "service") service = attribute(element, "value");
    if (is_listed(name, "package android-package")) java_class = attribute(element, "value");
    if (!java_class.empty() && framework.services.size() < kMaxServices)
      framework.services[std::string(java_class)] = service;
  }
  if (contains(first_page, "://") && !first_page.starts_with("file:"))
    add_first_page(file, first_page, framework);
}

}  // namespace

void read_cordova_config(LoadedApp& app, Framework& framework) {
  const auto is_usual = [](const pb::FileEntry& file) {
    return file.name() == "res/xml/config.xml";
  };
  // A release build shortens the names of resource files.
  const bool is_renamed = std::ranges::none_of(app.files(), is_usual);
  std::uint64_t searched = 0;
  for (const pb::FileEntry& file : app.files()) {
    const bool may_be_it = is_renamed ? file.type() == "xml" : is_usual(file);
    if (!may_be_it || file.size() > kMaxFileBytes) continue;
    if (searched += file.size(); searched > kMaxSearchedBytes) return;
    Notes unwanted;
    const auto config = app.package().read(file.name()).and_then([&](const Buffer& content) {
      return apk::parse_binary_xml(content, {unwanted, file.name()});
    });
    if (config && (!is_renamed || config->root().name == "widget"))
      add_config(file, *config, framework);
  }
}

}  // namespace tripod::extract
