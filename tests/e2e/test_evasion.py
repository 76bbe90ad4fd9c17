"""Code that no compiler writes, and that Android runs all the same, keeps its findings."""

import zipfile

import pytest
from conftest import ROOT

FORWARDER = ROOT / "tests" / "fixtures" / "forwarder"
MANIFEST = (FORWARDER / "AndroidManifest.xml").read_text()
CODE = (FORWARDER / "classes.smali").read_text()
ON_RECEIVE = "onReceive(Landroid/content/Context;Landroid/content/Intent;)V"
FIRST_CALL = "  invoke-static {p2}"
NEW_CLASS = "Landroid/app/ApplicationStartInfo;"
READ = "invoke-virtual {v0}, Landroid/telephony/SmsMessage;->getMessageBody()Ljava/lang/String;\n"

VARIANTS = {
    "package-private override": CODE.replace("public onReceive", "onReceive"),
    "super call that names a distant class": CODE.replace("La/Inbox;", "La/Base;")
    + f""".class public La/Inbox;
    .super La/Base;
    .method public {ON_RECEIVE}
      .locals 0
      invoke-super {{p0, p1, p2}}, Landroid/content/BroadcastReceiver;->{ON_RECEIVE}
      return-void
    .end method""",
    "class named as in a newer Android": CODE.replace("La/Inbox;->", f"{NEW_CLASS}->").replace(
        ".method static",
        f".class public {NEW_CLASS}\n.super Ljava/lang/Object;\n.method public static",
    ),
    "listener that the app calls itself": CODE.replace(
        FIRST_CALL,
        """sput-object p2, La/Inbox;->intent:Landroid/content/Intent;
        const/4 v0, 0
        invoke-virtual {p0, v0}, La/Inbox;->onClick(Landroid/view/View;)V
        return-void
        .end method
        .implements Landroid/view/View$OnClickListener;
        .field static intent:Landroid/content/Intent;
        .method public onClick(Landroid/view/View;)V
        .locals 2
        sget-object v0, La/Inbox;->intent:Landroid/content/Intent;
        invoke-static {v0}""",
    ),
    "decoys in dead code": CODE.replace(FIRST_CALL, f"goto :live\n{READ * 17}:live\n{FIRST_CALL}"),
}


@pytest.fixture
def build(build_app):
    return lambda code: build_app({"AndroidManifest.xml": MANIFEST, "classes.smali": code})


def titles(report):
    return {finding["title"] for finding in report["findings"]}


@pytest.mark.parametrize("variant", VARIANTS)
def test_findings_survive(tripod, build, variant):
    (plain,) = tripod.json("scan", build(CODE))
    (altered,) = tripod.json("scan", build(VARIANTS[variant]))
    assert titles(altered) == titles(plain)
    assert altered["verdict"]["label"] == plain["verdict"]["label"] != "benign"


def test_a_method_too_tangled_to_follow_is_not_benign(tripod, build):
    knots = "".join(
        f"if-eqz v1, :j{i}\nconst/4 v1, 1\n:j{i}\nadd-int v0, v1, v1\n" for i in range(3000)
    )
    app = build(CODE.replace(FIRST_CALL, f"const/4 v1, 0\n{knots}{FIRST_CALL}"))
    (report,) = tripod.json("scan", app)
    assert report["verdict"]["label"] != "benign"


def test_a_component_may_be_named_beyond_the_basic_plane(tripod, build, tmp_path):
    # The assembler takes no such name, so it replaces one of the same length in each encoding.
    name = "a.Inb\U00020000"
    surrogates = "\ud840\udc00".encode(errors="surrogatepass")
    app = tmp_path / "astral.apk"
    with (
        zipfile.ZipFile(build(CODE.replace("La/Inbox;", "La/InbXXXXXX;"))) as plain,
        zipfile.ZipFile(app, "w") as altered,
    ):
        manifest = plain.read("AndroidManifest.xml")
        manifest = manifest.replace("a.Inbox".encode("utf-16le"), name.encode("utf-16le"))
        altered.writestr("AndroidManifest.xml", manifest)
        code = plain.read("classes.dex").replace(b"\x0dLa/InbXXXXXX", b"\x09La/Inb" + surrogates)
        altered.writestr("classes.dex", code)
    (leaks,) = tripod.json("inspect", app, "leaks")
    assert leaks["leaks"][0]["source"]["method"].startswith("La/Inb\U00020000;")


@pytest.mark.parametrize(
    "manifest", [None, '<manifest package="a.plugin"><application/></manifest>']
)
def test_a_payload_needs_no_components(tripod, build_app, manifest):
    sources = {"classes.smali": CODE} | ({"AndroidManifest.xml": manifest} if manifest else {})
    host = {
        "AndroidManifest.xml": '<manifest package="a.host"><application/></manifest>',
        "assets/payload": build_app(sources).read_bytes(),
    }
    (report,) = tripod.json("scan", build_app(host))
    assert report["verdict"]["label"] == "suspicious"
