#include "base/yaml.h"

#include <gmock/gmock.h>

#include "proto/app.pb.h"
#include "support/fixtures.h"

namespace tripod {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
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

TEST(Yaml, WhatEditorsSlipInIsReadOrNamed) {
  EXPECT_THAT(problem_with("# old Mac\rlabel: a\r\nlable: b\r"), StartsWith("app.yaml:3: unknown"));
  EXPECT_THAT(problem_with("label: a\n\tpackage: b\n"), HasSubstr("line 2 is indented with a tab"));
  EXPECT_THAT(problem_with("label:\u00a0a\n"), HasSubstr("line 1 has a no-break space"));
  EXPECT_THAT(problem_with("label:\npackage:b # A remark.\nmin_sdk: 1\n"),
              StartsWith("app.yaml:2: expected 'key: value'"));
  EXPECT_THAT(problem_with("```yaml\nlabel: a\n```\n"), HasSubstr("line 1 is a Markdown fence"));
}

}  // namespace
}  // namespace tripod
