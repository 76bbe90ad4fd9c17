#include "extract/session.h"

#include <gmock/gmock.h>

#include "support/fixtures.h"

namespace tripod::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kComponents = R"(<application>
  <activity android:name="app.Main" android:exported="true"/>
  <service android:name="app.Sync"/>
  <receiver android:name="app.Boot"><intent-filter><action android:name="android.intent.action.BOOT_COMPLETED"/></intent-filter></receiver>
</application>)";

constexpr const char* kClasses = R"smali(
  .class public Lapp/Main;
  .super Landroid/app/Activity;
  .method public onCreate(Landroid/os/Bundle;)V
    .locals 1
    new-instance v0, Lapp/Click;
    return-void
  .end method
  .class Lapp/Click;
  .super Ljava/lang/Object;
  .implements Landroid/view/View$OnClickListener;
  .method public onClick(Landroid/view/View;)V
    .locals 1
    const-string v0, "id"
    invoke-static {v0}, Landroidx/core/Stray;->run(Ljava/lang/String;)V
    return-void
  .end method
  .class public Lapp/Boot;
  .super Landroid/content/BroadcastReceiver;
  .method public onReceive(Landroid/content/Context;Landroid/content/Intent;)V
    .locals 1
    const-class v0, Lapp/Sync;
    invoke-direct {p2, p1, v0}, Landroid/content/Intent;-><init>(Landroid/content/Context;Ljava/lang/Class;)V
    return-void
  .end method
  .class public Lapp/Sync;
  .super Landroid/app/Service;
  .field static command:Ljava/lang/String; = "ls"
  .method public onCreate()V
    .locals 1
    sget-object v0, Lapp/Sync;->command:Ljava/lang/String;
    invoke-static {v0}, Landroidx/core/Stray;->run(Ljava/lang/String;)V
    return-void
  .end method
  .class public Landroidx/core/Stray;
  .super Ljava/lang/Object;
  .method public static run(Ljava/lang/String;)V
    .locals 1
    const/4 v0, 0x0
    invoke-virtual {v0, p0}, Ljava/lang/Runtime;->exec(Ljava/lang/String;)Ljava/lang/Process;
    return-void
  .end method
  .method public static unused(Landroid/app/admin/DevicePolicyManager;)V
    .locals 0
    invoke-virtual {p0}, Landroid/app/admin/DevicePolicyManager;->lockNow()V
    return-void
  .end method)smali";

Sources app_sources() {
  return {{"AndroidManifest.xml", manifest(kComponents)}, {"classes.smali", kClasses}};
}

class App {
 public:
  explicit App(const Sources& sources = app_sources())
      : bytes_(build_app(sources)), session_(Buffer::borrow(as_bytes(bytes_))) {}

  pb::Bundle bundle() { return session_.extract().bundle(); }

  pb::Answer ask(pb::Query::Kind kind, const std::string& subject, const std::string& origin = "") {
    pb::Query query;
    query.set_kind(kind);
    query.set_subject(subject);
    query.set_origin(origin);
    return session_.answer(query);
  }

  extract::Session& session() { return session_; }

 private:
  std::string bytes_;
  extract::Session session_;
};

pb::MethodFacts facts_of(const pb::Bundle& bundle, std::string_view name) {
  for (const pb::MethodFacts& facts : bundle.methods()) {
    if (facts.method().find(name) != std::string::npos) return facts;
  }
  throw std::runtime_error("no facts of " + std::string(name));
}

std::vector<std::string> major_gaps(const pb::Bundle& bundle) {
  std::vector<std::string> kinds;
  for (const pb::Gap& gap : bundle.gaps()) {
    if (gap.main_logic()) kinds.push_back(gap.kind());
  }
  return kinds;
}

TEST(Bundle, ARouteCrossesAnIntentAndTellsWhetherTheUserActed) {
  const pb::MethodFacts facts = facts_of(App().bundle(), "Stray;->run");
  ASSERT_EQ(facts.routes_size(), 2);
  EXPECT_EQ(facts.routes(0).entry().component(), "app.Boot");
  EXPECT_THAT(facts.routes(0).entry().actions(),
              ElementsAre("android.intent.action.BOOT_COMPLETED"));
  EXPECT_EQ(facts.routes(0).path(1).method(), "Lapp/Sync;->onCreate()V");
  EXPECT_FALSE(facts.routes(0).user_action());
  EXPECT_EQ(facts.routes(1).entry().kind(), pb::Entry::activity);
  EXPECT_TRUE(facts.routes(1).user_action());
}

TEST(Bundle, ACallHasItsConstantsAndALibrarysNameHidesNothing) {
  const pb::Bundle bundle = App().bundle();
  const pb::MethodFacts facts = facts_of(bundle, "Stray;->run");
  EXPECT_FALSE(facts.library());
  EXPECT_EQ(facts.calls(0).capability(), "command.exec");
  EXPECT_EQ(facts.calls(0).at().offset(), 1U);
  ASSERT_EQ(facts.calls(0).arguments_size(), 2);
  EXPECT_EQ(facts.calls(0).arguments(0).value(), "id");
  EXPECT_EQ(facts.calls(0).arguments(1).value(), "ls");
  EXPECT_THAT(facts_of(bundle, "unused").routes(), IsEmpty());
  EXPECT_EQ(bundle.SerializeAsString(), App().bundle().SerializeAsString());
}

TEST(Bundle, AComponentPlantedInALibraryIsTheAppsOwn) {
  std::string classes = R"smali(
    .class public Landroidx/core/C0;
    .super Landroid/content/BroadcastReceiver;
    .method public onReceive(Landroid/content/Context;Landroid/content/Intent;)V
      .locals 1
      new-instance v0, Landroidx/core/C1;
      invoke-virtual {v0}, Landroid/content/BroadcastReceiver;->abortBroadcast()V
      return-void
    .end method
  )smali";
  for (int i = 1; i <= 20; ++i) {
    classes += fmt::format(".class Landroidx/core/C{};\n.super Landroidx/core/C{};\n", i, i + 1);
  }
  const auto is_library = [&](const std::string& components) {
    App app({{"AndroidManifest.xml", manifest("<application>" + components + "</application>")},
             {"classes.smali", classes}});
    return facts_of(app.bundle(), "onReceive").library();
  };
  EXPECT_TRUE(is_library(""));
  EXPECT_FALSE(is_library(
      R"(<receiver android:name="androidx.core.C0"><intent-filter><action android:name="a.B"/></intent-filter></receiver>)"));
}

TEST(Bundle, UnreadLogicIsAMajorGap) {
  EXPECT_THAT(major_gaps(App().bundle()), IsEmpty());
  Sources sources = app_sources();
  sources["assets/main.bundle"] = "var __BUNDLE_START_TIME__ = 0;";
  EXPECT_THAT(major_gaps(App(sources).bundle()), ElementsAre("foreign-logic"));
  sources = app_sources();
  sources["classes.smali"] = ".class Lstub/Loader;\n.super Ljava/lang/Object;";
  EXPECT_THAT(major_gaps(App(sources).bundle()), testing::Contains("missing-component"));
}

TEST(Bundle, ChildrenAreReadToTheStatedDepth) {
  Sources sources = app_sources();
  std::string inner = assemble(kClasses);
  for (int depth = 1; depth <= 5; ++depth) {
    sources["assets/x.png"] = inner;
    App app(sources);
    const pb::Bundle bundle = app.bundle();
    ASSERT_EQ(bundle.children_size(), std::min(depth, 4));
    const pb::Bundle& deepest = *bundle.children().rbegin();
    EXPECT_EQ(facts_of(deepest, "Stray;->run").calls(0).capability(), "command.exec");
    EXPECT_EQ(major_gaps(deepest).size(), depth == 5 ? 1U : 0U);
    EXPECT_EQ(app.ask(pb::Query::method, "Stray.run", deepest.origin()).methods_size(), 1);
    inner = build_app(sources);
  }
}

TEST(Queries, AMethodMayBeNamedAsPeopleWriteIt) {
  App app;
  for (const char* name : {"Lapp/Sync;->onCreate()V", "Lapp/Sync;->onCreate", "app.Sync.onCreate",
                           "Sync.onCreate()V", "app.Sync"}) {
    const pb::Answer answer = app.ask(pb::Query::method, name);
    ASSERT_EQ(answer.methods_size(), 1) << name;
    EXPECT_EQ(answer.methods(0).method(), "Lapp/Sync;->onCreate()V");
  }
  EXPECT_EQ(app.ask(pb::Query::method, "onCreate").methods_size(), 2);
  EXPECT_THAT(app.ask(pb::Query::method, "Sync.absent").error(), HasSubstr("no method is named"));
  EXPECT_THAT(app.ask(pb::Query::method, "Runtime.exec").error(), HasSubstr("ask for its callers"));
}

TEST(Queries, CrossReferencesGoBothWays) {
  App app;
  EXPECT_EQ(app.ask(pb::Query::callers, "Stray.run").points_size(), 2);
  EXPECT_THAT(app.ask(pb::Query::callers, "Runtime.exec").points(0).method(),
              HasSubstr("Stray;->run"));
  EXPECT_THAT(app.ask(pb::Query::callers, "Click.onClick").points(0).method(),
              HasSubstr("Main;->onCreate"));
  EXPECT_THAT(app.ask(pb::Query::callees, "Stray.run").points(0).api(), HasSubstr("->exec"));
  EXPECT_THAT(app.ask(pb::Query::field_uses, "Sync.command").points(0).code(),
              HasSubstr("command"));
  EXPECT_EQ(app.ask(pb::Query::class_info, "Click").classes(0).interfaces_size(), 1);
  EXPECT_THAT(app.ask(pb::Query::search, "core.STRAY").names(),
              ElementsAre("Landroidx/core/Stray;"));
  EXPECT_EQ(app.ask(pb::Query::file, "classes.dex").content().substr(0, 4), "dex\n");
}

TEST(Queries, PagesHoldEveryItemOnce) {
  App app;
  pb::Query query;
  query.set_kind(pb::Query::code);
  query.set_limit(4);
  const pb::Answer first = app.session().answer(query);
  query.set_start(first.next());
  const pb::Answer second = app.session().answer(query);
  EXPECT_EQ(first.methods_size(), 4);
  EXPECT_EQ(second.methods_size(), 2);
  EXPECT_EQ(second.next(), 0U);
}

}  // namespace
}  // namespace tripod::test
