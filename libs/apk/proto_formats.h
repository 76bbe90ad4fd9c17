// The Protobuf encodings that an app bundle has in place of binary XML and resources.arsc.
#pragma once

#include "apk/resources.h"
#include "apk/xml.h"

namespace tripod::apk {

Result<XmlDocument> parse_proto_xml(const Buffer& file);

Result<std::unique_ptr<ResourceTable>> parse_proto_table(const Buffer& file);

}  // namespace tripod::apk
