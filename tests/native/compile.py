#!/usr/bin/env python3
"""Builds the inert native probes with clang and lld, for any system and processor.

compile.py OUTPUT builds each of them for one target.
"""

import hashlib
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tripod" / "native"
TARGETS = {
    "elf-x64": ["--target=x86_64-linux-gnu"],
    "elf-x86": ["--target=i686-linux-android"],
    "elf-arm64": ["--target=aarch64-linux-android"],
    "elf-arm": ["--target=armv7a-linux-androideabi", "-marm"],
    "elf-thumb": ["--target=armv7a-linux-androideabi", "-mthumb"],
    "elf-mips": ["--target=mips-linux-gnu"],
    "pe-x64": ["--target=x86_64-windows-msvc"],
    "pe-x86": ["--target=i686-windows-msvc"],
    "pe-arm64": ["--target=aarch64-windows-msvc"],
    "macho-x64": ["--target=x86_64-apple-macos11"],
    "macho-arm64": ["--target=arm64-apple-macos11"],
}


def probes() -> dict[str, tuple[str, bool]]:
    """The label of each program in probes.c, and whether it is only for Windows."""
    found = re.findall(r"#(?:el)?if (\w+) +// (\w+)( windows)?", (HERE / "probes.c").read_text())
    return {name: (label, bool(windows)) for name, label, windows in found}


def clang(target: str, *arguments: str | Path) -> None:
    flags = ["-w", "-fno-builtin", "-fno-stack-protector", "-nostdlib", "-fuse-ld=lld", f"-I{HERE}"]
    subprocess.run(["clang-19", *TARGETS[target], *flags, *map(str, arguments)], check=True)


def digest(*parts: str) -> str:
    sources = [path.read_text() for path in sorted(HERE.glob("*.*")) if path.is_file()]
    return hashlib.sha256("\0".join([*sources, *parts]).encode()).hexdigest()[:24]


def platform(target: str) -> Path:
    """A library of empty functions, to link with."""
    folder = CACHE / digest(target)
    system = target.split("-")[0]
    name = {"elf": "libplatform.so", "pe": "platform.dll", "macho": "libplatform.dylib"}[system]
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        text = (HERE / "platform.h").read_text()
        text = re.sub(r"^(API .*\));$", r"\1 { return 0; }", text, flags=re.MULTILINE)
        if system == "macho":
            text += 'void binder(void) __asm__("dyld_stub_binder");\nvoid binder(void) {}\n'
        (folder / "platform.c").write_text(text)
        naming = {
            "elf": ["-fPIC", f"-Wl,-soname,{name}"],
            "pe": ["-Wl,/noentry"],
            "macho": [f"-Wl,-install_name,{name}"],
        }[system]
        clang(target, "-DSTUBS", "-shared", *naming, folder / "platform.c", "-o", folder / name)
        (folder / "complete").touch()
    return folder / ("platform.lib" if system == "pe" else name)


def build(name: str, target: str, *flags: str, source: str = "probes.c") -> Path:
    """The program or library `name` of `source`, stripped if it is ELF. Results are cached."""
    output = CACHE / digest(name, target, source, *flags) / f"{name}.{target}"
    if output.exists():
        return output
    output.parent.mkdir(parents=True, exist_ok=True)
    inputs: list[str | Path] = [HERE / source]
    if source == "library.c":
        inputs += ["-shared", "-fPIC", "-s", platform(target)]
    elif source == "static.c":
        inputs += ["-static", "-s", "-Wl,-e,main"]
    else:
        inputs.append(platform(target))
        inputs += {
            "elf": ["-s", "-Wl,-e,main"],
            "pe": ["-Wl,/entry:main,/subsystem:console"],
            "macho": [],
        }[target.split("-")[0]]
    with tempfile.TemporaryDirectory(dir=output.parent) as work:
        if name == "packed":
            noise = ",".join(str(byte - 128) for byte in random.Random(1).randbytes(40_000))
            inputs.append(Path(work, "payload.c"))
            Path(work, "payload.c").write_text(f"const char payload[] = {{{noise}}};")
        clang(target, f"-D{name}=1", "-O2", *inputs, *flags, "-o", Path(work, "built.out"))
        Path(work, "built.out").rename(output)
    return output


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    targets = [target for target in TARGETS if target != "elf-mips"]
    for number, (name, (_, windows)) in enumerate(probes().items()):
        choices = [target for target in targets if not windows or target.startswith("pe")]
        built = build(name, choices[number % len(choices)])
        (folder / built.name).write_bytes(built.read_bytes())


if __name__ == "__main__":
    main()
