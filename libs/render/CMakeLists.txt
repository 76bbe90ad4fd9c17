tripod_library(render
  SOURCES
    answer.cc facts.cc json.cc page.cc terminal.cc trail.cc words.cc
    consensus.cc digest_tables.cc framework_tables.cc paths.cc report_tables.cc table.cc
    csv.cc document.cc exchange.cc markdown.cc misp.cc navigator.cc stix.cc
    code_html.cc digest_html.cc finding_html.cc html.cc markup.cc report_html.cc widgets.cc
    browser_html.cc relatives.cc site.cc
  USES base)
set_source_files_properties(stix.cc PROPERTIES COMPILE_DEFINITIONS TRIPOD_VERSION="${PROJECT_VERSION}")
tripod_embed(tripod_render style_sheet ${CMAKE_CURRENT_SOURCE_DIR}/assets/tripod.css)
tripod_embed(tripod_render script ${CMAKE_CURRENT_SOURCE_DIR}/assets/tripod.js)
tripod_embed(tripod_render site_icon ${CMAKE_CURRENT_SOURCE_DIR}/assets/tripod.svg)
