"""Inert inputs of any size: binaries, the scripts of app frameworks, and ATT&CK bundles."""

import importlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from rig import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
TARGETS = {"ELF": "elf-arm64", "PE": "pe-x64", "Mach-O": "macho-arm64"}
# These scripts are a framework's only beside its engine.
ENGINES = {
    "assets/src/main.lua": (
        "lib/arm64-v8a/libcocos2dlua.so",
        b"\x7fELF\2\1\1".ljust(64, b"\0") + b"Java_org_cocos2dx_lib_",
    ),
    "assets/www/index.js": (
        "assets/www/cordova.js",
        b'PLATFORM_VERSION_BUILD_LABEL "cordova/exec"',
    ),
}


def from_tests(folder: str, name: str) -> Any:
    sys.path.append(str(ROOT / "tests" / folder))
    return importlib.import_module(name)


def alerting_app(folder: Path) -> Path:
    """It is signed, so that it can have an allowance."""
    plain, signed = folder / "plain.apk", folder / "signed.apk"
    subprocess.run([FIXTURES / "build_app.sh", FIXTURES / "forwarder", plain], check=True)
    subprocess.run([FIXTURES / "repack_app.sh", "v2", plain, signed], check=True)
    return signed


def binaries(functions: int, folder: Path) -> dict[str, Path]:
    """Libraries whose functions each read a file, call another and send what they have."""
    compiler = from_tests("native", "compile")
    lines = ['#include "platform.h"']
    for i in range(functions):
        lines.append(
            f"int f{i}(int to) {{ char data[64];"
            f' int size = read(open("/data/file{i}", 0), data, 64);'
            f" if (size > {i % 60}) size += {f'f{i // 2}(to)' if i else 1};"
            " return send(to, data, size, 0); }"
        )
    calls = "".join(f"f{i}(to);" for i in range(functions // 2, functions))
    lines.append(f"int main(int to) {{ {calls} return 0; }}")
    (source := folder / "functions.c").write_text("\n".join(lines))
    made = {kind: folder / target for kind, target in TARGETS.items()}
    for kind, target in TARGETS.items():
        extra = {"ELF": ["-shared", "-fPIC"], "PE": ["-Wl,/entry:main,/subsystem:console"]}
        inputs = [source, compiler.platform(target), *extra.get(kind, [])]
        compiler.clang(target, "-O0", *inputs, "-o", source.with_suffix(".out"))
        source.with_suffix(".out").rename(made[kind])
    return made


def scripts(strings: int) -> dict[str, tuple[str, bytes]]:
    """For each kind, where an app keeps it, and its content."""
    formats = from_tests("frameworks", "formats")
    texts = [f"https://h{i}.invalid/" if i % 500 == 0 else f"caption {i}" for i in range(strings)]
    calls = "".join(f'show("{text}");\n' for text in texts).encode()
    assemblies = b"".join(formats.assembly(f"Part{i}.dll") for i in range(strings // 500))
    bundle = "assets/index.android.bundle"
    return {
        "Hermes": (bundle, formats.hermes(96, texts)),
        "Metro": (bundle, formats.metro() + calls),
        "Flutter": ("lib/arm64-v8a/libapp.so", formats.dart_snapshot(True, texts)),
        "IL2CPP": ("assets/global-metadata.dat", formats.il2cpp(31, texts)),
        ".NET": ("assemblies/assemblies.blob", formats.assembly_store() + assemblies),
        "Cordova": ("assets/www/index.js", calls),
        "Cocos": ("assets/src/main.lua", formats.lua() + calls),
    }


def with_file(app: Path, name: str, content: bytes, output: Path) -> Path:
    with zipfile.ZipFile(shutil.copyfile(app, output), "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
        if engine := ENGINES.get(name):
            package.writestr(*engine)
    return output


def attack_bundle(techniques: int, examples: int) -> str:
    """With so many procedure examples for each technique."""
    objects: list[dict[str, object]] = [
        {"type": "x-mitre-collection", "id": "x-mitre-collection--1", "x_mitre_version": "99.0"}
    ]
    objects += [{"type": "malware", "id": f"malware--{i}", "name": f"Kin{i}"} for i in range(10)]
    for i in range(techniques):
        words = " ".join(f"word{i * j % 2003}" for j in range(1, 60))
        objects.append(
            {
                "type": "attack-pattern",
                "id": f"attack-pattern--{i}",
                "name": f"Technique {i}",
                "description": words,
                "x_mitre_platforms": ["Android"],
                "external_references": [
                    {"source_name": "mitre-attack", "external_id": f"T{5000 + i}"}
                ],
            }
        )
        objects += [
            {
                "type": "relationship",
                "id": f"relationship--{i}-{j}",
                "relationship_type": "uses",
                "source_ref": f"malware--{j % 10}",
                "target_ref": f"attack-pattern--{i}",
                "description": words[3 * j : 3 * j + 100],
            }
            for j in range(examples)
        ]
    return json.dumps({"type": "bundle", "objects": objects})
