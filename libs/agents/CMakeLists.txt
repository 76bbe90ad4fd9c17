tripod_library(agents
  SOURCES alias.cc context.cc describe.cc digest.cc dossier.cc ending.cc excerpts.cc explorer.cc
          frameworks.cc manifest_analyzer.cc origins.cc prompts.cc prose.cc reviewer.cc summarizer.cc
          surroundings.cc tools.cc
          analyst.cc challenge.cc discovery.cc gauntlet.cc
  USES base knowledge llm rules verdict)
foreach(name common manifest explorer question single reviewer summarizer discovery challenge)
  tripod_embed(tripod_agents ${name}_prompt ${CMAKE_SOURCE_DIR}/configs/prompts/${name}.md)
endforeach()
