// Runs each case in tests/fixtures/flows, whose README gives the notation.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <set>

#include "base/file.h"
#include "base/process.h"
#include "extract/session.h"
#include "flow/models.h"
#include "support/fixtures.h"

namespace tripod::test {
namespace {

std::string expand(const std::string& path) {
  const TempDir dir;
  const UniqueFd out = must(open_file(dir.path() / "smali", O_WRONLY | O_CREAT));
  must(wait_for(
      must(spawn({"sed", "-Ef", "tests/fixtures/flows/expand.sed", path}, {{-1, out.get(), 2}}))));
  return must(read_file(dir.path() / "smali"));
}

std::multiset<std::string> all_matches(re2::StringPiece text, const RE2& pattern) {
  std::multiset<std::string> found;
  for (std::string match; RE2::FindAndConsume(&text, pattern, &match);) found.insert(match);
  return found;
}

std::vector<std::string> cases() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("tests/fixtures/flows")) {
    if (entry.path().extension() == ".case") names.push_back(entry.path().stem());
  }
  return names;
}

class Flows : public testing::TestWithParam<std::string> {};

TEST_P(Flows, AreExactlyThoseMarked) {
  const std::string path = "tests/fixtures/flows/" + GetParam() + ".case";
  const std::string text = must(read_file(path));
  Sources sources = {{"classes.smali", expand(path)}};
  std::string components;
  for (const std::string& element : all_matches(text, "# manifest: (.*)")) components += element;
  if (!components.empty())
    sources["AndroidManifest.xml"] = manifest("<application>" + components + "</application>");
  const std::string app = build_app(sources);
  const pb::Bundle bundle = extract::Session(Buffer::borrow(as_bytes(app))).extract().bundle();

  std::set<std::pair<std::string, std::uint32_t>> logged;
  std::multiset<std::string> others;
  for (const pb::Flow& flow : bundle.flows()) {
    EXPECT_FALSE(flow.routes().empty());
    if (flow.to() != "log.write") {
      others.insert(flow.from() + (flow.implicit() ? " selects " : " to ") + flow.to());
    } else if (logged.emplace(flow.sink().method(), flow.sink().offset()).second) {
      EXPECT_THAT(flow.sink().code(), testing::HasSubstr("LEAK")) << flow.sink().method();
    }
  }
  EXPECT_EQ(logged.size(), all_matches(text, R"((?m)^ *(LEAK) )").size());
  EXPECT_EQ(others, all_matches(text, "# flow: (.*)"));
  EXPECT_THAT(bundle.gaps(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Case, Flows, testing::ValuesIn(cases()),
                         [](const auto& named) { return named.param; });

TEST(FlowModels, EveryMoveParses) {
  for (const pb::FlowModel& model : flow::flow_models().models()) {
    for (const std::string& move : model.moves()) EXPECT_TRUE(flow::parse_move(move)) << move;
    for (const std::string& method : model.methods()) {
      EXPECT_TRUE(!model.class_with().empty() ||
                  RE2::FullMatch(method, R"(L[\w/$]+;->[\w<>*]+(\(.*)?)"))
          << method;
    }
  }
  EXPECT_FALSE(flow::parse_move("this -> nowhere"));
  EXPECT_FALSE(flow::parse_move("this[?] -> result"));
}

}  // namespace
}  // namespace tripod::test
