// The tools that need no sample.
#include "agents/describe.h"
#include "base/text.h"
#include "knowledge/retriever.h"
#include "llm/fence.h"
#include "tools/knowledge.h"
#include "tools/mcp/decode.h"
#include "tools/mcp/tool.h"

namespace tripod::mcp {
namespace {

constexpr std::size_t kBytesInItem = 100;

struct Catalogue {
  explicit Catalogue(knowledge::Techniques loaded) : techniques(std::move(loaded)) {}

  knowledge::Techniques techniques;
  knowledge::Retriever retriever{techniques};
};

Result<Page> search_techniques(const Catalogue& catalogue, client::Session& session,
                               const pb::ToolArguments& given) {
  Page page;
  for (const pb::TechniqueEntry* entry : TRIPOD_TRY(tools::find_techniques(
           catalogue.techniques, catalogue.retriever, session.settings().model(), given.text()))) {
    page.own_text += agents::describe(*entry);
  }
  return page;
}

Result<Page> decode_text(client::Session& /*session*/, const pb::ToolArguments& given) {
  std::string bytes = llm::restore(given.text());
  for (const std::string& step : given.steps()) bytes = TRIPOD_TRY(decode(bytes, step));
  const std::size_t start = std::min<std::size_t>(TRIPOD_TRY(start_of(given)), bytes.size());
  const std::string part = bytes.substr(start, limit_of(given) * kBytesInItem);
  const std::size_t end = start + part.size();
  return Page{.sample_text = printable(part) + '\n',
              .own_text = fmt::format("{} bytes in all.\n", bytes.size()),
              .next = end < bytes.size() ? std::to_string(end) : ""};
}

}  // namespace

Result<> add_reference_tools(const pb::Settings& settings, std::vector<Tool>& tools) {
  const auto catalogue = std::make_shared<const Catalogue>(
      TRIPOD_TRY(knowledge::Techniques::load(settings.overrides(), settings.data_dir())));
  tools.push_back({"search_techniques",
                   "The ATT&CK techniques that fit best",
                   {{"text", "A behaviour, API names, or a technique's id", true}},
                   [catalogue](client::Session& session, const pb::ToolArguments& given) {
                     return search_techniques(*catalogue, session, given);
                   }});
  tools.push_back({"decode", "Undoes encodings and ciphers, one step after another",
                   paged({{"text", "What to decode", true}, {"steps", kDecodingSteps, true}}),
                   decode_text});
  return {};
}

}  // namespace tripod::mcp
