// The framework attributes that we read, with their public resource ids.
#pragma once

#include <cstdint>
#include <string_view>

namespace tripod::apk::attr {

struct Known {
  std::uint32_t id;
  std::string_view name;
};

inline constexpr Known kLabel{0x01010001, "label"};
inline constexpr Known kName{0x01010003, "name"};
inline constexpr Known kPermission{0x01010006, "permission"};
inline constexpr Known kReadPermission{0x01010007, "readPermission"};
inline constexpr Known kSharedUserId{0x0101000b, "sharedUserId"};
inline constexpr Known kEnabled{0x0101000e, "enabled"};
inline constexpr Known kDebuggable{0x0101000f, "debuggable"};
inline constexpr Known kExported{0x01010010, "exported"};
inline constexpr Known kProcess{0x01010011, "process"};
inline constexpr Known kAuthorities{0x01010018, "authorities"};
inline constexpr Known kPriority{0x0101001c, "priority"};
inline constexpr Known kTargetPackage{0x01010021, "targetPackage"};
inline constexpr Known kValue{0x01010024, "value"};
inline constexpr Known kResource{0x01010025, "resource"};
inline constexpr Known kMimeType{0x01010026, "mimeType"};
inline constexpr Known kScheme{0x01010027, "scheme"};
inline constexpr Known kHost{0x01010028, "host"};
inline constexpr Known kId{0x010100d0, "id"};
inline constexpr Known kPassword{0x0101015c, "password"};
inline constexpr Known kTargetActivity{0x01010202, "targetActivity"};
inline constexpr Known kMinSdkVersion{0x0101020c, "minSdkVersion"};
inline constexpr Known kVersionCode{0x0101021b, "versionCode"};
inline constexpr Known kVersionName{0x0101021c, "versionName"};
inline constexpr Known kInputType{0x01010220, "inputType"};
inline constexpr Known kOnClick{0x0101026f, "onClick"};
inline constexpr Known kTargetSdkVersion{0x01010270, "targetSdkVersion"};
inline constexpr Known kBackupAgent{0x0101027f, "backupAgent"};
inline constexpr Known kFragment{0x010102e3, "fragment"};
inline constexpr Known kAppComponentFactory{0x0101057a, "appComponentFactory"};
inline constexpr Known kIsSplitRequired{0x01010591, "isSplitRequired"};
inline constexpr Known kRequiredSplitTypes{0x0101064e, "requiredSplitTypes"};

}  // namespace tripod::apk::attr
