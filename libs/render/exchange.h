// What the formats for other programs share: JSON that is not a message, ids, and times.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/facts.h"
#include "render/json.h"

namespace tripod::render {

// These take JSON and return JSON. An empty string stands for no value, and is left out of an
// object or an array, since STIX allows neither empty lists nor nulls.
using Members = std::vector<std::pair<std::string_view, std::string>>;
std::string object(const Members& members);
std::string array(const std::vector<std::string>& values);

// A string for a program to match, as it is.
std::string exact(std::string_view raw);
// A string that the importer will show to people: printable, with its URLs defanged.
std::string shown(std::string_view raw);

// Version 5, in the name space of STIX's observables.
std::string observable_uuid(std::string_view name);
// Marked as version 4, but made from a hash of `name`, so that a second import updates the first.
std::string stable_uuid(std::string_view name);

// Each is RFC 3339, to the millisecond. The last change may be the analyst's verdict.
std::string first_seen(const pb::Report& report);
std::string last_changed(const pb::Report& report);

// The verdict's reason, each finding above info with its first citation, and what hides the main
// logic. The raw lines hold nothing of an analyst's notes or tasks, which are not for sharing.
std::vector<std::string> outline(const pb::Report& report);

// Of a URL, or of "host:port".
std::string_view host_of(std::string_view address);
bool is_ip_address(std::string_view host);

}  // namespace tripod::render
