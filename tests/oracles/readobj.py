#!/usr/bin/env python3
"""readobj.py TRIPOD FILE...: compares sections, imports and exports with llvm-readobj's."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Tables:
    sections: list[tuple[str, int, int]] = field(default_factory=list)  # Name, address and size.
    imports: set[str] = field(default_factory=set)
    exports: set[tuple[str, int]] = field(default_factory=set)


def blocks(text: str, title: str) -> list[dict[str, str]]:
    """The fields of each `title { ... }`, without the numbers that follow a name."""
    found = re.findall(rf"^( *){title} \{{\n(.*?)^\1\}}", text, re.MULTILINE | re.DOTALL)
    return [
        {
            key: re.sub(r" ?\([0-9A-Fx ]+\)$", "", value)
            for key, value in reversed(re.findall(r"^ *(\w+):? ?(.*)$", body, re.MULTILINE))
        }
        for _, body in found
    ]


def of_elf(text: str) -> Tables:
    tables = Tables()
    for section in blocks(text, "Section")[1:]:
        tables.sections.append((section["Name"], int(section["Address"], 0), int(section["Size"])))
    for symbol in blocks(text, "Symbol"):
        name = symbol["Name"].split("@")[0]
        if name and symbol["Binding"] != "Local":
            if symbol["Section"] == "Undefined":
                tables.imports.add(name)
            else:
                tables.exports.add((name, int(symbol["Value"], 0)))
    return tables


def of_pe(text: str) -> Tables:
    tables = Tables()
    base = int(blocks(text, "ImageOptionalHeader")[0]["ImageBase"], 0)
    for section in blocks(text, "Section"):
        size = int(section["VirtualSize"], 0) or int(section["RawDataSize"])
        tables.sections.append((section["Name"], base + int(section["VirtualAddress"], 0), size))
    for name, number in re.findall(r"^ +Symbol: (\S*) \((\d+)\)$", text, re.MULTILINE):
        tables.imports.add(name or f"#{number}")
    for export in blocks(text, "Export"):
        # A forwarded export has no address of its own.
        if int(export.get("RVA", "1"), 0) != 0:
            tables.exports.add(
                (export["Name"], base + int(export["RVA"], 0) if "RVA" in export else 0)
            )
    return tables


def of_macho(text: str) -> Tables:
    tables = Tables()
    for section in blocks(text, "Section"):
        tables.sections.append(
            (section["Name"], int(section["Address"], 0), int(section["Size"], 0))
        )
    for symbol in blocks(text, "Symbol"):
        if symbol["Type"] == "Undef":
            tables.imports.add(symbol["Name"])
        elif "Extern" in symbol and "PrivateExtern" not in symbol:
            tables.exports.add((symbol["Name"], int(symbol["Value"], 0)))
    return tables


def expected(path: Path) -> list[Tables]:
    """One for each slice."""
    head = path.read_bytes()[:18]
    is_object = head[16:] in (b"\1\0", b"\0\1")
    reader, options = {
        b"\x7f": (of_elf, ["--syms" if is_object else "--dyn-syms"]),
        b"M": (of_pe, ["--file-headers", "--coff-imports", "--coff-exports"]),
    }.get(head[:1], (of_macho, ["--syms"]))
    command = ["llvm-readobj-19", "--sections", *options, str(path)]
    text = subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=True
    ).stdout
    return [reader(part) for part in re.split(r"^Format: ", text, flags=re.MULTILINE)[1:]]


def found(tripod: Path, path: Path) -> list[Tables]:
    printed = subprocess.check_output([tripod, "inspect", path, "binaries", "--format", "json"])
    return [
        Tables(
            [(s["name"], int(s["address"], 0), int(s["size"])) for s in binary["sections"]],
            {entry["name"] for entry in binary["imports"]},
            {(entry["name"], int(entry["address"], 0)) for entry in binary["exports"]},
        )
        for binary in json.loads(printed)["binaries"]
    ]


def differences(tripod: Path, path: Path) -> list[str]:
    wrong = []
    for ours, theirs in zip(found(tripod, path), expected(path), strict=True):
        if not theirs.sections:  # Tripod then lists the segments.
            ours.sections.clear()
        forwarded = {name for name, address in theirs.exports if address == 0}
        for tables in (ours, theirs):
            tables.exports = {(n, 0 if n in forwarded else a) for n, a in tables.exports}
        for part in ("sections", "imports", "exports"):
            if odd := set(getattr(ours, part)) ^ set(getattr(theirs, part)):
                wrong.append(f"{path}: {part}: {sorted(odd)[:4]}")
    return wrong


def main() -> None:
    tripod, *files = map(Path, sys.argv[1:])
    wrong = [found for path in files if (found := differences(tripod, path))]
    for lines in wrong:
        print("\n".join(lines))
    print(f"{len(files) - len(wrong)} of {len(files)} files agree")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
