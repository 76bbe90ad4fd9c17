#!/usr/bin/env python3
"""Builds the probes, which are inert apps for testing rules, and their expected.tsv.

Usage: build.py OUTPUT [FILE...]    (by default, every file in pairs/)

A probe starts at `=== NAME`, and has keys, a blank line and Java classes. Lines that start with +
are only in the abusive app NAME, and those with - only in its honest twin NAME-twin. The labels are
model-labelled. platform.txt declares the Android APIs that probes call.

note         What the app does.
techniques   Must be attributed; A|B means either. Without it there is one app, which is honest.
allowed      May be attributed too.
permissions, label, manifest
             For the manifest. Components are found by their superclass, and `// on ACTION` gives
             one a filter.
hide         A package, into which every class moves under a one-letter name.
among        How many classes of a made-up library are added to that package, and linked to the
             probe's. Main then stays outside.
lookalike    The app is honest but may be `suspicious`.
missed       Why Tripod gets its label wrong.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from dalvik import ClassFile

HERE = Path(__file__).resolve().parent
JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JARS = ["antlr3-runtime", "dexlib2", "guava", "jcommander", "smali", "smali-util"]
FRAMEWORK = "/usr/share/android-framework-res/framework-res.apk"
JAVA_IMPORTS = """java.io.* java.lang.reflect.Method java.net.* java.nio.ByteBuffer java.security.*
    java.util.* java.util.concurrent.* java.util.zip.* javax.crypto.* javax.crypto.spec.*
    java.util.concurrent.atomic.* java.util.function.* java.util.regex.* java.util.stream.*
    android.util.Base64 shared.*"""
# Techniques that follow from how a probe is started or how it talks, whatever it does.
GROUPS = {
    "http": "T1437.001",
    "events": "T1624.001",
    "exfil": "T1646 T1639.001",
    "socket": "T1509 T1437",
}
# By superclass: the element, its permission and its action.
COMPONENTS = {
    "Activity": ("activity", "", ""),
    "Service": ("service", "", ""),
    "IntentService": ("service", "", ""),
    "BroadcastReceiver": ("receiver", "", ""),
    "JobService": ("service", "BIND_JOB_SERVICE", ""),
    "DeviceAdminReceiver": (
        "receiver",
        "BIND_DEVICE_ADMIN",
        "android.app.action.DEVICE_ADMIN_ENABLED",
    ),
    "AccessibilityService": (
        "service",
        "BIND_ACCESSIBILITY_SERVICE",
        "android.accessibilityservice.AccessibilityService",
    ),
    "NotificationListenerService": (
        "service",
        "BIND_NOTIFICATION_LISTENER_SERVICE",
        "android.service.notification.NotificationListenerService",
    ),
    "InputMethodService": ("service", "BIND_INPUT_METHOD", "android.view.InputMethod"),
    "HostApduService": (
        "service",
        "BIND_NFC_SERVICE",
        "android.nfc.cardemulation.action.HOST_APDU_SERVICE",
    ),
}
DECLARATION = re.compile(r"^class (\w+) extends (\w+)[^/\n]*(?:// on (.*))?", re.MULTILINE)


@dataclass
class Probe:
    name: str
    abusive: bool
    keys: dict[str, str]
    java: str

    @property
    def package(self) -> str:
        return "com.example." + self.name.replace("-", "_")


def read_probes(path: Path) -> list[Probe]:
    probes = []
    for section in path.read_text().split("\n=== ")[1:]:
        name, *lines = section.splitlines()
        sides = {"+": name, "-": name + "-twin"} if "\ntechniques:" in section else {"-": name}
        for sign, app in sides.items():
            kept = [
                line.removeprefix(sign) for line in lines if line[:1] not in {"+", "-"} - {sign}
            ]
            end = kept.index("")
            keys = {line.split(":")[0]: line.partition(": ")[2] for line in kept[:end]}
            probes.append(Probe(app, sign == "+", keys, "\n".join(kept[end:])))
    return probes


def stub(line: str) -> tuple[str, str]:
    """The full name and the source of the class on one line of platform.txt."""
    kind, declared, members = re.findall(r"(\S+) (.*?) \|(.*)", line)[0]
    name = re.split("[ <]", declared)[0]
    package, simple = name.rsplit(".", 1)
    body = [f"public {simple}() {{}}"] * (kind == "class")
    for member in filter(None, map(str.strip, members.split(";"))):
        if "(" not in member:
            body.append(f"public {member};")
            continue
        head, listed = member[:-1].split("(")
        named = ", ".join(f"{t} p{n}" for n, t in enumerate(filter(None, listed.split(", "))))
        if head == "new":
            body.append(f"public {simple}({named}) {{}}")
        else:
            body.append(f"public {'native ' * (kind == 'class')}{head}({named});")
    kept = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) "
    head = f"{kept * (kind == '@interface')}public {kind} {declared.removeprefix(package + '.')}"
    return name, f"{head} {{ {' '.join(body)} }}"


def compile_java(probes: list[Probe], work: Path) -> None:
    lines = (HERE / "platform.txt").read_text().replace("\n  ", "; ").splitlines()
    sources = dict(stub(line) for line in lines if not line.startswith("#"))
    imports = sorted({name.rsplit(".", 1)[0] + ".*" for name in sources})
    # A nested class is declared as a plain one with a dollar in its name, which DEX cannot tell.
    nested = "|".join(name.split(".")[-1].replace("$", r"\.") for name in sources if "$" in name)
    shared = (HERE / "Shared.java").read_text()
    for found in re.finditer(r"^class (\w+).*?^}", shared, re.MULTILINE | re.DOTALL):
        sources["shared." + found[1]] = "public " + found[0].replace("  static", "  public static")
    sources |= {probe.package + ".App": probe.java for probe in probes}
    header = "".join(f"import {name};" for name in imports + JAVA_IMPORTS.split())
    paths = [work / "java" / (name.replace(".", "/") + ".java") for name in sources]
    for path, (name, java) in zip(paths, sources.items(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        flat = re.sub(rf"\b({nested})\b", lambda found: found[0].replace(".", "$"), java)
        path.write_text(f"package {name.rsplit('.', 1)[0]}; {header}\n{flat}\n")
    options = [f"-J{option}" for option in JVM] + [
        "--release",
        "8",
        "-Xlint:none",
        "-XDsuppressNotes",
        "-g:none",
    ]
    subprocess.run(["javac", *options, "-d", work / "classes", *paths], check=True)


def translate(folder: Path) -> dict[str, str]:
    texts = (
        text for path in sorted(folder.iterdir()) for text in ClassFile(path.read_bytes()).smali()
    )
    return {text.split("\n")[0].split()[-1]: text for text in texts}


def new_names(probe: Probe, classes: list[str]) -> dict[str, str]:
    """Moves the shared classes into the app, or gives every class a short name in `hide`."""
    own = {name: f"L{probe.package.replace('.', '/')}/{name.split('/')[-1]}" for name in classes}
    if "hide" not in probe.keys:
        return own
    package = probe.keys["hide"].replace(".", "/")
    hidden = {name: f"L{package}/{chr(ord('a') + n)};" for n, name in enumerate(classes)}
    stays = [name for name in classes if "among" in probe.keys and name.endswith("/Main;")]
    return hidden | {name: own[name] for name in stays}


def with_library(probe: Probe, texts: list[str]) -> list[str]:
    """Adds a ring of `among` classes to the package `hide`, and makes every class name one."""
    size = int(probe.keys.get("among", 0))
    ring = [f"L{probe.keys['hide'].replace('.', '/')}/Part{n};" for n in range(size)]
    parts = [f".class public {name}\n.super Ljava/lang/Object;\n" for name in ring]
    link = "\n.method static link()V\n.locals 1\nconst-class v0, {}\nreturn-void\n.end method\n"
    return [
        text + link.format(ring[(n + 1) % size]) if ring else text
        for n, text in enumerate(parts + texts)
    ]


def manifest(probe: Probe, names: dict[str, str]) -> str:
    elements = []
    application = f'android:label="{probe.keys.get("label", "Probe")}" android:testOnly="true"'
    for simple, parent, events in DECLARATION.findall(probe.java):
        name = names[f"L{probe.package.replace('.', '/')}/{simple};"][1:-1].replace("/", ".")
        if parent == "Application":
            application += f' android:name="{name}"'
        if parent not in COMPONENTS or events == "registration":
            continue
        element, permission, action = COMPONENTS[parent]
        actions = [*events.split(), *action.split()] + ["MAIN"] * (simple == "Main")
        inner = "".join(
            f'<action android:name="{"android.intent.action." * ("." not in action)}{action}"/>'
            for action in actions
        )
        inner += '<category android:name="android.intent.category.LAUNCHER"/>' * (simple == "Main")
        guard = f' android:permission="android.permission.{permission}"' * bool(permission)
        inner = f"<intent-filter>{inner}</intent-filter>" * bool(inner)
        elements.append(f'<{element} android:name="{name}"{guard}>{inner}</{element}>')
    permissions = "".join(
        f'<uses-permission android:name="android.permission.{name}"/>'
        for name in ["INTERNET", *probe.keys.get("permissions", "").split()]
    )
    return f"""<manifest xmlns:android="http://schemas.android.com/apk/res/android"
        package="{probe.keys.get("package", probe.package)}">
      <uses-sdk android:minSdkVersion="23" android:targetSdkVersion="29"/>{permissions}
      <application {application}>{"".join(elements)}{probe.keys.get("manifest", "")}</application>
    </manifest>"""


def lay_out(probe: Probe, work: Path, shared: dict[str, str]) -> Path:
    classes = translate(work / "classes" / probe.package.replace(".", "/"))
    while needed := set(re.findall("Lshared/[^;]+;", "".join(classes.values()))) - set(classes):
        classes |= {name: shared[name] for name in sorted(needed)}
    names = new_names(probe, list(classes))
    folder = work / "apps" / probe.name
    for part in ("smali", "root"):
        (folder / part).mkdir(parents=True)
    for number, text in enumerate(with_library(probe, [*classes.values()])):
        renamed = re.sub("L(com/example|shared)/[^;]+;", lambda found: names[found[0]], text)
        (folder / "smali" / f"{number}.smali").write_text(renamed)
    (folder / "AndroidManifest.xml").write_text(manifest(probe, names))
    return folder


def row(probe: Probe) -> str:
    techniques = probe.keys["techniques"].split() if probe.abusive else []
    allowed = " ".join(GROUPS.get(word, word) for word in probe.keys.get("allowed", "").split())
    named = allowed.split() + [one for either in techniques for one in either.split("|")]
    also = sorted({*named, *(one.split(".")[0] for one in named)} - set(techniques))
    cells = [probe.name + ".apk", "yes" if probe.abusive else "no", ",".join(techniques)]
    missed = f"Missed: {probe.keys['missed']} " if "missed" in probe.keys else ""
    return "\t".join([*cells, ",".join(also), "", missed + probe.keys["note"]])


def build(output: Path, files: list[Path]) -> None:
    probes = [probe for path in files for probe in read_probes(path)]
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        compile_java(probes, work)
        shared = translate(work / "classes" / "shared")
        folders = [lay_out(probe, work, shared) for probe in probes]
        jars = ":".join(f"/usr/share/java/{jar}.jar" for jar in JARS)
        subprocess.run(["java", *JVM, "-cp", jars, HERE / "Assemble.java", *folders], check=True)
        for probe, folder in zip(probes, folders, strict=True):
            command = ["aapt", "package", "-M", "AndroidManifest.xml", "-I", FRAMEWORK]
            subprocess.run([*command, "-F", "app.apk", "root"], cwd=folder, check=True)
            place = output / ("lookalikes" if "lookalike" in probe.keys else "")
            place.mkdir(exist_ok=True)
            shutil.move(folder / "app.apk", place / f"{probe.name}.apk")
    rows = [row(probe) for probe in probes if "lookalike" not in probe.keys]
    header = "file\talert\ttechniques\talso_allowed\tindicators\tnote"
    (output / "expected.tsv").write_text("\n".join([header, *rows]) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]), [*map(Path, sys.argv[2:])] or sorted((HERE / "pairs").iterdir()))
