#include "apk/manifest.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "apk/manifest_values.h"
#include "base/text.h"

namespace tripod::apk {
namespace {

using Names = google::protobuf::RepeatedPtrField<std::string>;

// What Android makes of the code name of a preview release.
constexpr std::uint32_t kPreviewSdk = 10000;
constexpr std::uint32_t kProvidersPrivateFromSdk = 17;
constexpr std::size_t kMaxXmlBytes = 16 << 10;
constexpr std::size_t kMaxNameBytes = 1024;
constexpr int kMaxComponents = 50'000;

bool is_permission_request(std::string_view tag) {
  return tag == "uses-permission" || tag == "uses-permission-sdk-23" ||
         tag == "uses-permission-sdk-m";
}

pb::Component::Kind component_kind(std::string_view tag) {
  if (tag == "activity") return pb::Component::activity;
  if (tag == "activity-alias") return pb::Component::activity_alias;
  if (tag == "service") return pb::Component::service;
  if (tag == "receiver") return pb::Component::receiver;
  if (tag == "provider") return pb::Component::provider;
  return pb::Component::no_kind;
}

void sort_distinct(Names& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

void add_unless_empty(Names& names, std::string name) {
  if (!name.empty()) names.Add(std::move(name));
}

std::string source_text(const XmlElement& element, std::string_view name) {
  const XmlAttribute* found = element.find("", name);
  return found == nullptr ? "" : shorten(found->raw.value_or(found->value.text), kMaxNameBytes);
}

}  // namespace

// One manifest's turn.
class AppReader::Pass {
 public:
  Pass(AppReader& reader, const FileNotes& notes, bool is_base)
      : reader_(reader),
        app_(reader.app_),
        notes_(notes),
        values_(reader.resources_, notes, reader.app_),
        is_base_(is_base) {}

  void read(const XmlDocument& manifest) {
    const XmlElement& root = manifest.root();
    if (root.name != "manifest") {
      notes_.tampering("manifest/root-name", "the root element is not <manifest>", pb::recovered);
    }
    split_ = identity_of(manifest).split;
    add_unless_empty(*app_.mutable_splits(), split_);
    if (is_base_) read_root(root);

    // Android stays inside a second <application>, and takes its children for the manifest's own.
    const XmlElement* application = nullptr;
    const auto elements = root.descendants();
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const XmlElement& element = elements[i];
      if (element.name != "application") {
        read_top_level(element);
      } else if (application == nullptr) {
        application = &element;
      } else {
        notes_.quirk("manifest/second-application", "only the first <application> counts",
                     pb::shadowed);
        continue;
      }
      i += element.descendant_count;
    }
    if (application != nullptr) read_application(*application);
  }

 private:
  void read_root(const XmlElement& root) {
    app_.set_package(shorten(values_.named(root, "", "package"), kMaxNameBytes));
    if (app_.package().empty()) {
      notes_.tampering("manifest/no-package", "the manifest names no package", pb::recovered);
    }
    app_.set_version_code(values_.number(root, attr::kVersionCode, 0));
    app_.set_version_name(values_.text(root, attr::kVersionName));
    app_.set_shared_user_id(values_.text(root, attr::kSharedUserId));
    app_.set_min_sdk(1);
    app_.set_target_sdk(1);
    if (!split_.empty()) {
      notes_.major_gap("missing-base", fmt::format("this is the split {}, without its base APK; "
                                                   "submit the whole set in one ZIP",
                                                   split_));
    }
    if (!values_.text(root, attr::kRequiredSplitTypes).empty()) note_required_splits();
  }

  void note_required_splits() {
    if (reader_.has_splits_ || std::exchange(noted_splits_, true)) return;
    notes_.gap("missing-splits", "the app needs splits that the sample does not hold");
  }

  void read_top_level(const XmlElement& element) {
    if (element.name == "queries") return;  // Its providers are other apps'.
    if (!is_base_) {
      // Build tools repeat the base's permissions in a feature split.
      if (is_permission_request(element.name)) {
        const std::string name = values_.text(element, attr::kName);
        if (!std::binary_search(app_.permissions().begin(), app_.permissions().end(), name)) {
          values_.shadow(element.name, name, "a split cannot request a permission");
        }
      }
      return;
    }
    if (is_permission_request(element.name)) {
      add_unless_empty(*app_.mutable_permissions(), values_.text(element, attr::kName));
    } else if (element.name == "permission") {
      add_unless_empty(*app_.mutable_defined_permissions(), values_.text(element, attr::kName));
    } else if (element.name == "uses-feature") {
      add_unless_empty(*app_.mutable_features(), values_.text(element, attr::kName));
    } else if (element.name == "uses-sdk") {
      app_.set_min_sdk(sdk_version(element, attr::kMinSdkVersion, 1));
      app_.set_target_sdk(sdk_version(element, attr::kTargetSdkVersion, app_.min_sdk()));
    } else if (element.name == "instrumentation") {
      read_component(element, pb::Component::instrumentation);
      return;
    } else {
      pass_over(element);
    }
    pass_over_inside(element);
  }

  std::uint32_t sdk_version(const XmlElement& element, attr::Known attribute,
                            std::uint32_t otherwise) {
    const auto value = values_.value(element, attribute);
    if (value && value->type == Value::kString) return kPreviewSdk;
    return value && value->is_integer() ? value->data : otherwise;
  }

  void read_application(const XmlElement& element) {
    if (is_base_) {
      app_.set_label(values_.text(element, attr::kLabel));
      app_.set_application_class(class_name(element, attr::kName));
      app_.set_component_factory(class_name(element, attr::kAppComponentFactory));
      app_.set_backup_agent(class_name(element, attr::kBackupAgent));
      app_.set_debuggable(values_.flag(element, attr::kDebuggable, false));
      reader_.enabled_ = values_.flag(element, attr::kEnabled, true);
      reader_.permission_ = values_.text(element, attr::kPermission);
      reader_.process_ = values_.text(element, attr::kProcess);
      if (values_.flag(element, attr::kIsSplitRequired, false)) note_required_splits();
    }
    for (const XmlElement* child : element.children()) {
      if (const auto kind = component_kind(child->name); kind != pb::Component::no_kind) {
        read_component(*child, kind);
        continue;
      }
      if (child->name == "meta-data") read_meta_data(*child, *app_.add_meta_data());
      pass_over(*child);
      pass_over_inside(*child);
    }
  }

  void read_component(const XmlElement& element, pb::Component::Kind kind) {
    pass_over_inside(element);
    std::string name = class_name(element, attr::kName);
    if (name.empty()) return;
    if (app_.components_size() == kMaxComponents) {
      if (!std::exchange(noted_limit_, true)) notes_.major_gap("limit", "too many components");
      return;
    }
    pb::Component& component = *app_.add_components();
    component.set_kind(kind);
    component.set_name(std::move(name));
    component.set_split(values_.bounded(split_));
    component.set_enabled(values_.flag(element, attr::kEnabled, true) && reader_.enabled_);
    for (const XmlElement* child : element.children()) {
      if (child->name == "intent-filter") read_filter(*child, component);
      if (child->name == "meta-data") read_meta_data(*child, *component.add_meta_data());
    }

    bool exported = !component.filters().empty();
    std::string permission = kind == pb::Component::activity_alias ? "" : reader_.permission_;
    if (kind == pb::Component::activity_alias) {
      component.set_target(class_name(element, attr::kTargetActivity));
    } else if (kind == pb::Component::instrumentation) {
      component.set_target(values_.text(element, attr::kTargetPackage));
    }
    permission = values_.text(element, attr::kPermission, permission);
    if (kind == pb::Component::provider) {
      exported = app_.target_sdk() < kProvidersPrivateFromSdk;
      permission = values_.text(element, attr::kReadPermission, permission);
      const std::string authorities = values_.text(element, attr::kAuthorities);
      for (const auto part : std::views::split(authorities, ';')) {
        add_unless_empty(*component.mutable_authorities(), {part.begin(), part.end()});
      }
    }
    component.set_exported(values_.flag(element, attr::kExported, exported));
    component.set_permission(std::move(permission));
    component.set_process(values_.text(element, attr::kProcess, reader_.process_));
  }

  void read_filter(const XmlElement& element, pb::Component& component) {
    pb::IntentFilter filter;
    filter.set_priority(values_.number(element, attr::kPriority, 0));
    for (const XmlElement* child : element.children()) {
      if (child->name == "action") {
        add_unless_empty(*filter.mutable_actions(), filter_name(*child));
      } else if (child->name == "category") {
        add_unless_empty(*filter.mutable_categories(), filter_name(*child));
      } else if (child->name == "data") {
        add_unless_empty(*filter.mutable_schemes(), values_.text(*child, attr::kScheme));
        add_unless_empty(*filter.mutable_hosts(), values_.text(*child, attr::kHost));
        add_unless_empty(*filter.mutable_mime_types(), values_.text(*child, attr::kMimeType));
      }
    }
    // Android drops a filter with no action, unless it is a service's or a provider's.
    if (!filter.actions().empty() || component.kind() == pb::Component::service ||
        component.kind() == pb::Component::provider) {
      *component.add_filters() = std::move(filter);
    }
  }

  // Actions and categories are among the few things that Android finds by name.
  std::string filter_name(const XmlElement& element) {
    std::string name = values_.named(element, kAndroidNamespace, attr::kName.name);
    return name.empty() ? values_.text(element, attr::kName) : name;
  }

  void read_meta_data(const XmlElement& element, pb::MetaData& data) {
    data.set_name(values_.text(element, attr::kName));
    const attr::Known source = element.find(attr::kResource.id) ? attr::kResource : attr::kValue;
    data.set_value(values_.text(element, source));
    const XmlAttribute* attribute = element.find(source.id);
    if (attribute != nullptr && attribute->value.is_reference()) {
      data.set_xml(values_.bounded(reader_.xml_text_(data.value()), kMaxXmlBytes));
    }
    if (data.name() == "com.android.vending.splits.required" && data.value() == "true") {
      note_required_splits();
    }
  }

  std::string class_name(const XmlElement& element, attr::Known attribute) {
    std::string name = values_.text(element, attribute);
    const std::size_t dot = name.find('.');
    if (name.empty() || (dot != 0 && dot != std::string::npos)) return name;
    return values_.bounded(app_.package()) + (dot == 0 ? "" : ".") + name;
  }

  // Lists `element` if it would have mattered in its proper place.
  void pass_over(const XmlElement& element) {
    if (!is_permission_request(element.name) &&
        component_kind(element.name) == pb::Component::no_kind) {
      return;
    }

    values_.shadow(element.name, values_.text(element, attr::kName), "it is in the wrong element");
    notes_.quirk("manifest/misplaced-element",
                 fmt::format("Android does not read <{}> where it stands", element.name),
                 pb::shadowed);
  }

  void pass_over_inside(const XmlElement& element) {
    for (const XmlElement& inner : element.descendants()) pass_over(inner);
  }

  AppReader& reader_;
  pb::App& app_;
  const FileNotes& notes_;
  ManifestValues values_;
  bool is_base_;
  std::string split_;

  bool noted_splits_ = false;
  bool noted_limit_ = false;
};

Identity identity_of(const XmlDocument& manifest) {
  const XmlElement& root = manifest.root();
  const XmlAttribute* version = root.find(attr::kVersionCode.id);
  return {source_text(root, "package"), source_text(root, "split"),
          version == nullptr || !version->value.is_integer() ? 0 : version->value.data};
}

void AppReader::add(const XmlDocument& manifest, const FileNotes& notes, bool is_base) {
  Pass(*this, notes, is_base).read(manifest);
  if (is_base) sort_distinct(*app_.mutable_permissions());
}

pb::App AppReader::finish() {
  for (Names* names :
       {app_.mutable_defined_permissions(), app_.mutable_features(), app_.mutable_splits()}) {
    sort_distinct(*names);
  }
  return std::move(app_);
}

}  // namespace tripod::apk
