// The methods that a report cites, asked of tripodd while the report is drawn.
#pragma once

#include "client/session.h"
#include "render/document.h"

namespace tripod::client {

Result<pb::Answer> put_query(Session& session, const std::string& sha256, const pb::Query& query);

// `session` must outlive the result.
render::FetchMethod cited_code(Session& session);

}  // namespace tripod::client
