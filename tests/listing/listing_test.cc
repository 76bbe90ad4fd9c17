#include <gmock/gmock.h>

#include "listing/listed.h"

namespace tripod::test {
namespace {

using testing::ElementsAre;

pb::MethodCode list(const std::string& method, const listing::Decoded& decoded = {}) {
  const LoadedProgram loaded = load(probe(method));
  return listing::list_method(loaded.program(), loaded.method("Probe;->"), decoded);
}

TEST(Listing, TypesConstantsByTheirUse) {
  const auto code = list(R"smali(static run(C)Z
      .locals 3
      const/4 v0, 0
      invoke-static {v0, v0, v0, v0}, Lapp/Api;->all(Ljava/lang/String;ZFI)V
      const/high16 v1, 0x3fc00000
      sput v1, Lapp/Api;->ratio:F
      const-wide/high16 v1, 0x4004000000000000L
      invoke-static {v1, v2, v1, v2}, Lapp/Api;->wide(DJ)V
      const/16 v1, 0x27
      if-eq p0, v1, :end
      const/4 v0, 1
      :end
      return v0)smali");
  EXPECT_EQ(text_of(code), R"java(
static boolean run(char c)
  boolean z = false;
  Api.all(null, false, 0.0f, 0);
  Api.ratio = 1.5f;
  Api.wide(2.5, 0x4004000000000000L);
  if (c != '\'') return true;
  return z;)java");
}

TEST(Listing, KeepsEffectsInOrder) {
  const auto code = list(R"smali(run()V
      .locals 2
      invoke-static {}, Lapp/Api;->first()I
      move-result v0
      invoke-static {}, Lapp/Api;->second()I
      move-result v1
      invoke-static {v1, v0}, Lapp/Api;->use(II)V
      iget v0, p0, Lapp/Probe;->mCount:I
      const/4 v1, 5
      iput v1, p0, Lapp/Probe;->mCount:I
      invoke-static {v0, v1}, Lapp/Api;->use(II)V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
void run()
  int i = Api.first();
  Api.use(Api.second(), i);
  int count = this.mCount;
  this.mCount = 5;
  Api.use(count, 5);
  return;)java");
}

TEST(Listing, FoldsNothingIntoOrOutOfATry) {
  const auto code = list(R"smali(static run()V
      .locals 1
      invoke-static {}, Lapp/Api;->before()I
      move-result v0
      :try
      invoke-static {v0}, Lapp/Api;->inside(I)I
      move-result v0
      :end
      .catch Ljava/io/IOException; {:try .. :end} :catch
      .catch Ljava/lang/SecurityException; {:try .. :end} :catch
      invoke-static {v0}, Lapp/Api;->after(I)V
      return-void
      :catch
      move-exception v0
      throw v0)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run()
  int i = Api.before();
  try {
    int i2 = Api.inside(i);
  } catch (IOException | SecurityException error) {
    throw error;
  }
  Api.after(i2);
  return;)java");
}

TEST(Listing, JoinsStrings) {
  const auto code = list(R"smali(static run(IC)Ljava/lang/String;
      .locals 2
      new-instance v0, Ljava/lang/StringBuilder;
      invoke-direct {v0}, Ljava/lang/StringBuilder;-><init>()V
      invoke-virtual {v0, p0}, Ljava/lang/StringBuilder;->append(I)Ljava/lang/StringBuilder;
      invoke-virtual {v0, p1}, Ljava/lang/StringBuilder;->append(I)Ljava/lang/StringBuilder;
      const-string v1, "/"
      invoke-virtual {v0, v1}, Ljava/lang/StringBuilder;->append(Ljava/lang/String;)Ljava/lang/StringBuilder;
      add-int/lit8 v1, p0, 1
      invoke-virtual {v0, v1}, Ljava/lang/StringBuilder;->append(I)Ljava/lang/StringBuilder;
      invoke-virtual {v0}, Ljava/lang/StringBuilder;->toString()Ljava/lang/String;
      move-result-object v0
      return-object v0)smali");
  EXPECT_EQ(text_of(code), R"java(
static String run(int i, char c)
  return "" + i + (int) c + "/" + (i + 1);)java");
}

TEST(Listing, WritesArraysAsLiterals) {
  const auto code = list(R"smali(static run(Ljava/lang/String;)V
      .locals 4
      const/4 v3, 3
      new-array v0, v3, [B
      fill-array-data v0, :data
      new-array v1, v3, [Ljava/lang/String;
      const/4 v2, 0
      aput-object p0, v1, v2
      filled-new-array {v2, v3}, [I
      move-result-object v2
      invoke-static {v0, v1, v2}, Lapp/Api;->use([B[Ljava/lang/String;[I)V
      return-void
      :data
      .array-data 1
        1 -2 127
      .end array-data)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run(String s)
  Api.use(new byte[]{1, -2, 127}, new String[3]{s}, new int[]{0, 3});
  return;)java");
}

TEST(Listing, JoinsConditionsAndKeepsWhatNaNDoes) {
  const auto code = list(R"smali(static run(Ljava/lang/String;FF)I
      .locals 1
      if-eqz p0, :second
      invoke-virtual {p0}, Ljava/lang/String;->isEmpty()Z
      move-result v0
      if-eqz v0, :yes
      :second
      cmpl-float v0, p1, p2
      if-gez v0, :no
      :yes
      const/4 v0, 7
      goto :end
      :no
      const/4 v0, -1
      :end
      return v0)smali");
  EXPECT_EQ(text_of(code), R"java(
static int run(String s, float f, float f2)
  return (s != null && !s.isEmpty()) || !(f >= f2) ? 7 : -1;)java");
}

TEST(Listing, LabelsAJumpOutOfAnInnerLoop) {
  const auto code = list(R"smali(static run(II)V
      .locals 1
      :outer
      if-lez p0, :done
      add-int/lit8 p0, p0, -1
      move v0, p1
      :inner
      if-lez v0, :next
      if-eq v0, p0, :done
      add-int/lit8 v0, v0, -2
      goto :inner
      :next
      invoke-static {}, Lapp/Api;->next()V
      goto :outer
      :done
      invoke-static {}, Lapp/Api;->done()V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run(int i, int i2)
  L1: while (i > 0) {
    i--;
    int i3 = i2;
    while (i3 > 0) {
      if (i3 == i) break L1;
      i3 = i3 - 2;
    }
    Api.next();
  }
  Api.done();
  return;)java");
}

TEST(Listing, GroupsCases) {
  const auto code = list(R"smali(static run(I)V
      .locals 0
      packed-switch p0, :table
      invoke-static {}, Lapp/Api;->other()V
      goto :done
      :odd
      invoke-static {}, Lapp/Api;->odd()V
      :done
      invoke-static {}, Lapp/Api;->done()V
      :leave
      return-void
      :table
      .packed-switch 1
        :odd :leave :odd
      .end packed-switch)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run(int i)
  switch (i) {
    case 1, 3:
      Api.odd();
      break;
    case 2:
      return;
    default:
      Api.other();
  }
  Api.done();
  return;)java");
}

TEST(Listing, ShowsLocksAsCalls) {
  const auto code = list(R"smali(run()V
      .locals 1
      monitor-enter p0
      :try
      invoke-super {p0}, Lapp/Base;->run()V
      monitor-exit p0
      return-void
      :catch
      move-exception v0
      monitor-exit p0
      :end
      .catchall {:try .. :end} :catch
      throw v0)smali");
  EXPECT_EQ(text_of(code), R"java(
void run()
  lock(this);
  try {
    super.run();
    unlock(this);
    return;
  } catch (Throwable e) {
    unlock(this);
    throw e;
  })java");
}

TEST(Listing, KeepsTheHandlerOfAnUnlockThatCanThrow) {
  const auto code = list(R"smali(static run()V
      .locals 1
      const/4 v0, 0
      :try
      monitor-exit v0
      :end
      .catchall {:try .. :end} :catch
      return-void
      :catch
      invoke-static {}, Lapp/Api;->hidden()V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run()
  try {
    unlock(null);
    return;
  } catch (Throwable) {
    Api.hidden();
    return;
  })java");
}

TEST(Listing, UsesGotoForALoopWithTwoEntries) {
  const auto code = list(R"smali(static run(Z)V
      .locals 0
      if-nez p0, :second
      :first
      invoke-static {}, Lapp/Api;->first()V
      :second
      invoke-static {}, Lapp/Api;->second()V
      goto :first)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run(boolean z)
  if (z) {
    L1:
    Api.second();
  }
  Api.first();
  goto L1;)java");
}

TEST(Listing, KeepsSampleTextInert) {
  const auto code = list(R"smali(static run()V
      .locals 1
      const-string v0, "\");\n} \\ \u001b[2J \u202e \u00e9"
      sput-object v0, Lreturn;->a-b:Ljava/lang/String;
      invoke-static {}, Lapp/Api;->if()V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run()
  `return`.`a-b` = "\");\n} \\ \u001b[2J \u202e é";
  Api.`if`();
  return;)java");
}

TEST(Listing, TellsApartWhatSharesAName) {
  const auto code = list(R"smali(static run(I)V
      .locals 0
      invoke-static {p0}, Landroid/util/Log;->use(I)V
      invoke-static {p0}, Lapp/fake/Log;->use(I)V
      invoke-static {p0}, Li;->use(I)V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
static void run(int i2)
  android.util.Log.use(i2);
  app.fake.Log.use(i2);
  i.use(i2);
  return;)java");
}

TEST(Listing, ShowsWhichConstructorRuns) {
  const auto code = list(R"smali(constructor <init>()V
      .locals 2
      invoke-direct {p0}, Lapp/Base;-><init>()V
      new-instance v0, Lapp/Task;
      move-object v1, v0
      invoke-direct {v1, p0}, Lapp/Task;-><init>(Lapp/Probe;)V
      iput-object v0, p0, Lapp/Probe;->task:Lapp/Task;
      new-instance v0, Lapp/Task;
      invoke-direct {v0}, Ljava/lang/Object;-><init>()V
      return-void)smali");
  EXPECT_EQ(text_of(code), R"java(
Probe()
  super();
  this.task = new Task(this);
  allocate(Task).<init:Object>();
  return;)java");
}

TEST(Listing, ShowsADecodedStringWithItsDecoderAndCitesAllOfTheLine) {
  const auto decoded = [](program::MethodId /*method*/, std::uint32_t offset) {
    return offset == 2 ? std::optional<std::string_view>("content://\"sms\n") : std::nullopt;
  };
  const auto code = list(R"smali(static run()V
      .locals 1
      const-string v0, "Y29u"
      invoke-static {v0}, Lapp/Secret;->open(Ljava/lang/String;)Ljava/lang/String;
      move-result-object v0
      invoke-static {v0}, Lapp/Api;->query(Ljava/lang/String;)V
      return-void
      invoke-static {}, Lapp/Api;->dead()V)smali",
                         decoded);
  EXPECT_EQ(text_of(code), R"java(
static void run()
  Api.query(decoded("content://\"sms\n", Secret.open("Y29u")));
  return;)java");
  EXPECT_EQ(code.lines(0).offset(), 6);
  EXPECT_THAT(code.lines(0).folded(), ElementsAre(0, 2, 5));
}

TEST(Listing, DeclaresAMethodWithNoCode) {
  EXPECT_EQ(text_of(list("public native run([[IJ)[B")),
            "\npublic native byte[] run(int[][], long)");
}

TEST(Listing, SaysWhyCodeCannotBeRead) {
  const auto code = list("static run()V\n.locals 1\nconst/4 v0, 0");
  EXPECT_EQ(code.problem(), "control runs off the end of the code");
  EXPECT_EQ(code.lines_size(), 0);
}

}  // namespace
}  // namespace tripod::test
