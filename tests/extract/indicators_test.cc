#include "extract/indicators.h"

#include <gmock/gmock.h>

#include <set>

#include "support/program.h"

namespace tripod::extract {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Found = std::set<std::string>;

// By method name: "type value".
std::map<std::string, Found> indicators_of(const std::string& smali,
                                           const std::vector<std::string>& loaded = {}) {
  test::LoadedProgram app = test::load(smali);
  const program::Program& program = app.program();
  const program::Hierarchy hierarchy(program, app.notes());
  std::vector<LoadedString> strings;
  strings.reserve(loaded.size());
  for (const std::string& text : loaded) strings.push_back({app.method("->show"), 0, text});
  std::map<std::string, Found> found;
  for (const IndicatorUse& use : find_indicators(hierarchy, {}, strings, app.notes())) {
    const std::string_view method = program.text(program.method(use.method).name);
    found[std::string(method)].insert(use.type + " " + use.value);
  }
  return found;
}

// For a string that code passes to something that says nothing about it.
Found in_text(const std::string& text) {
  return indicators_of(R"smali(
    .class Lshop/net/Main;
    .super Ljava/lang/Object;
    .method static show(Landroid/widget/TextView;)V
      .locals 1
      const-string v0, ""
      invoke-virtual {p0, v0}, Landroid/widget/TextView;->setText(Ljava/lang/CharSequence;)V
      return-void
    .end method)smali",
                       {text})["show"];
}

TEST(Indicators, FindsUrlsAndTheirHosts) {
  EXPECT_THAT(
      in_text("HTTPS://user@Gate.Host.invalid:8443/a?b=c"),
      ElementsAre("domain gate.host.invalid", "url HTTPS://user@Gate.Host.invalid:8443/a?b=c"));
  EXPECT_THAT(in_text("Your parcel is at http://a.invalid/x."),
              ElementsAre("domain a.invalid", "url http://a.invalid/x"));
  EXPECT_THAT(in_text("<script src='ws://192.0.2.7/s'>"),
              ElementsAre("ip 192.0.2.7", "url ws://192.0.2.7/s"));
  EXPECT_THAT(in_text("http://a.invalid,http://b.invalid"),
              ElementsAre("domain a.invalid", "domain b.invalid", "url http://a.invalid",
                          "url http://b.invalid"));
  EXPECT_THAT(in_text("http://[2001:db8::7]:81/"),
              ElementsAre("ip 2001:db8::7", "url http://[2001:db8::7]:81/"));
  EXPECT_THAT(in_text("https://%s.pool.invalid/"),
              ElementsAre("domain pool.invalid", "url https://%s.pool.invalid/"));
  EXPECT_THAT(in_text("stratum+tcp://pool.invalid:3333"),
              ElementsAre("domain pool.invalid", "url tcp://pool.invalid:3333"));
}

TEST(Indicators, FindsBareHosts) {
  for (const std::string host : {"example.com", "gate.invalid", "a.b.example", "api.gate.test",
                                 "inertinertinert.onion", "www.example.io", "example.co.uk"}) {
    EXPECT_THAT(in_text(host), ElementsAre("domain " + host));
  }
  EXPECT_THAT(in_text("203.0.113.9"), ElementsAre("ip 203.0.113.9"));
  EXPECT_THAT(in_text("2001:db8::9"), ElementsAre("ip 2001:db8::9"));
  EXPECT_THAT(in_text(R"({"hosts":"one.invalid/gate|10.0.0.2:4444"})"),
              ElementsAre("domain one.invalid", "endpoint 10.0.0.2:4444", "ip 10.0.0.2"));
}

TEST(Indicators, IgnoresLookAlikes) {
  for (const char* text : {"dispatchers.io",
                           "Dispatchers.IO",
                           "s.properties",
                           "libnative.so",
                           "run.sh",
                           "user.name",
                           "java.net",
                           "android.net",
                           "com.example",
                           "shop.net",
                           "org.example.app",
                           "co.uk",
                           "data.zip",
                           "someone@example.com",
                           "1.2.3.4",
                           "12.0.1.0",
                           "2.5.29.37",
                           "1.2.840.113549",
                           "127.0.0.1",
                           "0.0.0.0",
                           "255.255.255.0",
                           "120.0.0.0",
                           "::1",
                           "12:30:45",
                           "std::vector",
                           "1234567890",
                           "2024-01-01",
                           "content://sms.example.com/inbox",
                           "file:///a.com",
                           "http://",
                           "http://%s/gate",
                           "http://localhost:8080/",
                           "http://schemas.android.com/apk/res/android",
                           "https://www.googleapis.com/auth/fitness.body.read",
                           "https://developer.android.com/guide",
                           "http://javax.xml.transform.dom.DOMSource/feature",
                           "<a xmlns:x=\"http://names.invalid/1\">",
                           "<!DOCTYPE a SYSTEM \"http://names.invalid/a.dtd\">",
                           "This is deprecated, see https://docs.invalid/migrate"}) {
    EXPECT_THAT(in_text(text), IsEmpty()) << text;
  }
}

TEST(Indicators, FindsNumbersAndTokens) {
  EXPECT_THAT(in_text("+1 (202) 555-0100"), ElementsAre("phone +12025550100"));
  EXPECT_THAT(in_text("tel:*21*5550100%23"), ElementsAre("phone *21*5550100#"));
  const std::string token = "123456789:" + std::string(35, 'A');
  EXPECT_THAT(in_text(token), ElementsAre("bot-token " + token));
  EXPECT_THAT(in_text("https://bots.invalid/bot" + token + "/send"),
              ::testing::Contains("bot-token " + token));
  EXPECT_THAT(in_text(token + "A"), IsEmpty());
  const std::string hook = "https://discord.com/api/webhooks/0/inert";
  EXPECT_THAT(in_text(hook), ::testing::Contains("webhook " + hook));
}

TEST(Indicators, FindsWalletsOnlyWithTheRightChecksum) {
  // The first three hash the word "inert". The rest are the examples of BIP 173, BIP 350 and
  // EIP-55, and the address that the Monero project publishes.
  const char* monero =
      "44AFFq5kSiGBoZ4NMDwYtN18obc8AemS33DBLWs3H7otXft3"
      "XjrpDtQGv7SqSsaBYBb98uNbr2VBBEt7f2wfn3RVGQBEP3A";
  for (std::string wallet :
       {"15fMUiFHSsTKdsSHxWXhofp14XHv9GvP1o", "36MNQFjizmmhj38j5cCJEJAwD3adh2reia",
        "TEdZUmd1bbaGo3VvYnBRKpW8yK3ELY5fQ7", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0",
        "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", monero}) {
    EXPECT_THAT(in_text("Pay to " + wallet + "."), ElementsAre("wallet " + wallet));
    wallet[20] = wallet[20] == '2' ? '3' : '2';
    EXPECT_THAT(in_text(wallet), IsEmpty()) << wallet;
  }
}

TEST(Indicators, DecidesAmbiguousTextByItsUse) {
  const auto found = indicators_of(R"smali(
    .class Lapp/Main;
    .super Ljava/lang/Object;
    .field static host:Ljava/lang/String;
    .method static direct()V
      .locals 3
      new-instance v0, Ljava/net/Socket;
      const-string v1, "1.2.3.4"
      const/16 v2, 4444
      invoke-direct {v0, v1, v2}, Ljava/net/Socket;-><init>(Ljava/lang/String;I)V
      return-void
    .end method
    .method static throughAField()V
      .locals 1
      const-string v0, "gate.test"
      sput-object v0, Lapp/Main;->host:Ljava/lang/String;
      return-void
    .end method
    .method static lookUp()V
      .locals 1
      sget-object v0, Lapp/Main;->host:Ljava/lang/String;
      invoke-static {v0}, Ljava/net/InetAddress;->getByName(Ljava/lang/String;)Ljava/net/InetAddress;
      return-void
    .end method
    .method static open(Ljava/lang/String;)V
      .locals 1
      new-instance v0, Ljava/net/URL;
      invoke-direct {v0, p0}, Ljava/net/URL;-><init>(Ljava/lang/String;)V
      return-void
    .end method
    .method static joined()V
      .locals 2
      new-instance v0, Ljava/lang/StringBuilder;
      const-string v1, "https://"
      invoke-direct {v0, v1}, Ljava/lang/StringBuilder;-><init>(Ljava/lang/String;)V
      const-string v1, "joined.test"
      invoke-virtual {v0, v1}, Ljava/lang/StringBuilder;->append(Ljava/lang/String;)Ljava/lang/StringBuilder;
      const-string v1, "/"
      invoke-virtual {v0, v1}, Ljava/lang/StringBuilder;->append(Ljava/lang/String;)Ljava/lang/StringBuilder;
      move-result-object v0
      const-string v1, "update.zip"
      invoke-virtual {v0, v1}, Ljava/lang/StringBuilder;->append(Ljava/lang/String;)Ljava/lang/StringBuilder;
      invoke-virtual {v0}, Ljava/lang/StringBuilder;->toString()Ljava/lang/String;
      move-result-object v0
      invoke-static {v0}, Lapp/Main;->open(Ljava/lang/String;)V
      return-void
    .end method
    .method static connectsAnyway()V
      .locals 1
      const-string v0, "http://localhost:8080/"
      invoke-static {v0}, Lapp/Main;->open(Ljava/lang/String;)V
      const-string v0, "http://www.w3.org/"
      invoke-static {v0}, Lapp/Main;->open(Ljava/lang/String;)V
      return-void
    .end method
    .method static texts(Landroid/telephony/SmsManager;)V
      .locals 6
      move-object v0, p0
      const-string v1, "7132"
      const/4 v2, 0
      const-string v3, "9999"
      const/4 v4, 0
      const/4 v5, 0
      invoke-virtual/range {v0 .. v5}, Landroid/telephony/SmsManager;->sendTextMessage(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Landroid/app/PendingIntent;Landroid/app/PendingIntent;)V
      const-string v3, "For details see http://lure.invalid"
      invoke-virtual/range {v0 .. v5}, Landroid/telephony/SmsManager;->sendTextMessage(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Landroid/app/PendingIntent;Landroid/app/PendingIntent;)V
      return-void
    .end method
    .method static dials()V
      .locals 2
      const-string v0, "tel:"
      const-string v1, "5550100"
      invoke-virtual {v0, v1}, Ljava/lang/String;->concat(Ljava/lang/String;)Ljava/lang/String;
      move-result-object v0
      invoke-static {v0}, Landroid/net/Uri;->parse(Ljava/lang/String;)Landroid/net/Uri;
      return-void
    .end method
    .method static onlyNames(Lorg/xmlpull/v1/XmlPullParser;)V
      .locals 2
      const-string v0, "http://names.invalid/1"
      invoke-interface {p0, v0, v0}, Lorg/xmlpull/v1/XmlPullParser;->getAttributeValue(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;
      const-string v0, "proxy.net"
      invoke-static {v0}, Ljava/lang/System;->getProperty(Ljava/lang/String;)Ljava/lang/String;
      new-instance v0, Ljava/lang/IllegalStateException;
      const-string v1, "Wrong thread: https://help.invalid/threads"
      invoke-direct {v0, v1}, Ljava/lang/IllegalStateException;-><init>(Ljava/lang/String;)V
      throw v0
    .end method)smali");
  const std::map<std::string, Found> expected = {
      {"direct", {"ip 1.2.3.4", "endpoint 1.2.3.4:4444"}},
      {"throughAField", {"domain gate.test"}},
      {"joined", {"domain joined.test"}},
      {"connectsAnyway",
       {"url http://localhost:8080/", "url http://www.w3.org/", "domain www.w3.org"}},
      {"texts", {"phone 7132", "url http://lure.invalid", "domain lure.invalid"}},
      {"dials", {"phone 5550100"}},
  };
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace tripod::extract
