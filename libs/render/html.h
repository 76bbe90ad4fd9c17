// Reports and digests in HTML. A file and a web page differ only in their frame and their links.
#pragma once

#include "render/document.h"
#include "render/widgets.h"

namespace tripod::render {

// `controls` stands below the case record.
Html report_html(const pb::Report& report, const FetchMethod& fetch, const Links& links,
                 const Html& controls = {});

Html digest_html(const pb::Digest& digest, const Links& links);
// A digest's labels, for tiles() and shares().
std::vector<Amount> label_amounts(const pb::Digest& digest);

std::string_view style_sheet();
std::string_view script();

// A page up to its content. `head` loads the two above, and `bar` follows the name at the top.
Html page_start(std::string_view title, const Html& head, const Html& bar);
Html page_end();

}  // namespace tripod::render
