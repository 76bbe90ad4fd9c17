#!/usr/bin/env python3
"""Compares `tripod inspect FILE manifest` with aapt2 and apksigner, Android's own tools.

Prints each difference and then how often each field agreed. Exits 1 if there is a difference.
A field is compared only where the other tool can read it.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Facts = dict[str, object]

COMPONENTS = {"activity", "activity-alias", "service", "receiver", "provider"}
PERMISSIONS = {"uses-permission", "uses-permission-sdk-23", "uses-permission-sdk-m"}
BUNDLE_MANIFEST = "manifest/AndroidManifest.xml"


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    def named(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]


def output_of(*command: str | Path) -> str | None:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout if done.returncode == 0 else None


def manifest_of(apk: Path) -> Element | None:
    tree = output_of("aapt2", "dump", "xmltree", "--file", "AndroidManifest.xml", apk)
    top = Element("")
    open_elements = [(-1, top)]
    for line in (tree or "").split("\n"):
        if element := re.match(r"( *)E: (\S+)", line):
            while open_elements[-1][0] >= len(element[1]):
                open_elements.pop()
            child = Element(element[2])
            open_elements[-1][1].children.append(child)
            open_elements.append((len(element[1]), child))
        elif attribute := re.match(r' *A: (?:\S*:)?(\w+)(?:\(\w+\))?=(?:"(.*?)"|(\S+))', line):
            open_elements[-1][1].attributes[attribute[1]] = attribute[3] or attribute[2]
    return top.children[0] if top.children else None


def modules_of(path: Path, folder: Path) -> list[Path]:
    """The file itself, or each module of a bundle as an APK that aapt2 reads, the base first."""
    with zipfile.ZipFile(path) as archive:
        files = archive.namelist()
        roots = [name.split("/")[0] for name in files if name.partition("/")[2] == BUNDLE_MANIFEST]
        modules: list[Path] = []
        for root in sorted(roots, key=lambda name: name != "base"):
            modules.append(folder / f"{len(modules)}.apk")
            with zipfile.ZipFile(modules[-1], "w") as apk:
                apk.writestr("AndroidManifest.xml", archive.read(f"{root}/{BUNDLE_MANIFEST}"))
                table = f"{root}/resources.pb"
                apk.writestr("resources.pb", archive.read(table) if table in files else b"")
    return modules or [path]


def components_of(manifest: Element, package: str) -> Iterator[tuple[str, str, list[str]]]:
    elements = manifest.named("instrumentation")
    for application in manifest.named("application")[:1]:
        elements += application.named(*COMPONENTS)
    for element in elements:
        name = element.attributes["name"]
        if name.find(".") <= 0:
            name = f"{package}.{name.removeprefix('.')}"
        filters = element.named("intent-filter")
        actions = [action.attributes["name"] for each in filters for action in each.named("action")]
        yield element.tag.replace("-", "_"), name, actions


def aapt2_facts(path: Path) -> Facts:
    with tempfile.TemporaryDirectory() as folder:
        modules = modules_of(path, Path(folder))
        manifests = [manifest for module in modules if (manifest := manifest_of(module))]
        badging = output_of("aapt2", "dump", "badging", modules[0]) or ""
    if len(manifests) < len(modules):
        return {}
    base = manifests[0]
    package = base.attributes["package"]
    facts: Facts = {
        "package": package,
        "permissions": sorted({each.attributes["name"] for each in base.named(*PERMISSIONS)}),
        "components": sorted(each for one in manifests for each in components_of(one, package)),
    }
    for name, pattern in {
        "version_code": r"package:.* versionCode='(\d+)'",
        "version_name": r"package:.* versionName='(.*?)'",
        "min_sdk": r"(?:minS|s)dkVersion:'(\d+)'",
        "target_sdk": r"targetSdkVersion:'(\d+)'",
        "label": r"application-label:'(.*)'",
    }.items():
        if found := re.search(f"^{pattern}", badging, re.MULTILINE):
            facts[name] = found[1]
    return facts


def apksigner_facts(path: Path) -> Facts:
    """The signers that Android 9 and later go by, if the signature holds."""
    options = ["--verbose", "--print-certs", "--min-sdk-version", "28"]
    text = output_of("apksigner", "-JXX:TieredStopAtLevel=1", "verify", *options, path)
    if text is None:
        return {}
    verified = re.search(r"^Verified using v[23] .*: true", text, re.MULTILINE) is not None
    digests = re.findall(r"^Signer .* certificate SHA-256 digest: (\w+)", text, re.MULTILINE)
    return {"signers": sorted((digest, verified) for digest in digests)}


def current_signers(signers: list[dict[str, Any]]) -> list[tuple[str, bool]]:
    """Those of the newest scheme that Android 9 knows. Older schemes may carry a retired key."""
    for scheme in ("v3", "v2", "v1"):
        if chosen := [signer for signer in signers if scheme in signer["schemes"]]:
            return sorted((signer["sha256"], signer.get("verified", False)) for signer in chosen)
    return []


def tripod_facts(program: Path, path: Path) -> Facts:
    printed = output_of(program, "inspect", path, "manifest", "--format", "json")
    if printed is None:
        return {}
    answer = json.loads(printed)
    app = answer["app"]
    plain = ("package", "version_code", "version_name", "min_sdk", "target_sdk", "label")
    return {name: str(app.get(name, "0" if name == "version_code" else "")) for name in plain} | {
        "permissions": app.get("permissions", []),
        "components": sorted(
            (
                component["kind"],
                component["name"],
                [name for each in component.get("filters", []) for name in each.get("actions", [])],
            )
            for component in app.get("components", [])
        ),
        "signers": current_signers(answer.get("signers", [])),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="APKs and app bundles")
    parser.add_argument("--tripod", type=Path, default=Path("build/bin/tripod"))
    arguments = parser.parse_args()

    compared: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for path in arguments.files:
        ours = tripod_facts(arguments.tripod, path)
        for name, theirs in (aapt2_facts(path) | apksigner_facts(path)).items():
            compared[name] += 1
            if ours.get(name) == theirs:
                agreed[name] += 1
            else:
                print(f"{path}: {name}: we read {ours.get(name)!r}, Android's tool {theirs!r}")
    for name, count in compared.items():
        print(f"{name}: {agreed[name]} of {count} agree")
    return 0 if agreed == compared else 1


if __name__ == "__main__":
    sys.exit(main())
