#include "base/yaml.h"

#include <gmock/gmock.h>

#include "proto/app.pb.h"
#include "support/fixtures.h"

namespace tripod {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

std::string problem_with(std::string_view text) {
  pb::App app;
  const Result<> read = read_yaml(text, "app.yaml", app);
  return read ? "" : read.error().message;
}

TEST(Yaml, SetsWhatItNamesAndLeavesTheRest) {
  pb::App app;
  app.set_label("kept");
  app.add_permissions("replaced");
  test::must(read_yaml("permissions: one\nlabel:\ncomponents:\n  - {kind: service, enabled: yes}\n",
                       "app.yaml", app));
  EXPECT_EQ(app.label(), "kept");
  EXPECT_THAT(app.permissions(), ElementsAre("one"));
  EXPECT_EQ(app.components(0).kind(), pb::Component::service);
  EXPECT_TRUE(app.components(0).enabled());
}

TEST(Yaml, AMistakeIsNamedWithItsLine) {
  EXPECT_THAT(problem_with("label: a\nlable: b\n"), StartsWith("app.yaml:2: unknown key 'lable'"));
  EXPECT_EQ(problem_with("label: a\nlabel: b\n"), "app.yaml:2: 'label' is set twice");
  EXPECT_EQ(problem_with("\nmin_sdk: -1\n"),
            "app.yaml:2: min_sdk: expected a whole number, not negative, found '-1'");
  EXPECT_THAT(problem_with("label: a\n---\npackage: b\n"), StartsWith("app.yaml:3: a second"));
  EXPECT_THAT(problem_with("label: [a\n"), StartsWith("app.yaml:2: not valid YAML"));
}

}  // namespace
}  // namespace tripod
