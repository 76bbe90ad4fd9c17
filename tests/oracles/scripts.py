#!/usr/bin/env python3
"""scripts.py TRIPOD FILE...: compares Tripod's reading of real scripts with other tools'.

A Hermes bundle is read with hermes-dec: its strings, the name of each function, and the offset and
name of each instruction. A .NET assembly is read with dnfile: its literals and its methods' names.
Both come from PyPI. Exits 1 if anything differs.
"""

import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import dnfile
from hermes_dec.parsers.hbc_bytecode_parser import parse_hbc_bytecode
from hermes_dec.parsers.hbc_file_parser import HBCReader

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
NAME = "assets/bin/Data/Managed/script"
MOST_BYTES = 4096


class Script:
    """A file, as Tripod reads it inside a small app."""

    def __init__(self, tripod: str, file: Path, folder: str) -> None:
        self.command = [tripod, "inspect", "--format", "json", f"{folder}/app.apk"]
        build = [str(FIXTURES / "build_app.sh"), str(FIXTURES / "forwarder"), self.command[-1]]
        subprocess.run(build, check=True)
        with zipfile.ZipFile(self.command[-1], "a") as app:
            app.write(file, NAME)

    def view(self, view: str, field: str) -> Any:
        return json.loads(subprocess.check_output([*self.command, view, NAME]))[field]

    def strings(self) -> set[str]:
        return {found["value"] for found in self.view("strings", "strings")}


def as_printed(text: str) -> str:
    """Surrogates joined or else escaped, and a long string cut."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    data = text.encode("utf-8", "backslashreplace")
    return data[:MOST_BYTES].decode("utf-8", "ignore") + ("..." if len(data) > MOST_BYTES else "")


def label(method: Any) -> str:
    return re.sub(r"#\d+$", "", method["method"].removeprefix(NAME + "!"))


def agree(what: str, ours: set[Any], theirs: set[Any]) -> bool:
    print(f"  {what}: {len(ours & theirs)} of {len(theirs)}, and {len(ours - theirs)} more")
    for difference in sorted(ours ^ theirs)[:5]:
        print(f"    only {'ours' if difference in ours else 'theirs'}: {difference!r:.200}")
    return ours == theirs


def check_hermes(script: Script, file: Path) -> bool:
    reader = HBCReader()
    with file.open("rb") as opened:
        reader.read_whole_file(opened)
        instructions = {
            (number, found.original_pos, found.inst.name)
            for number, header in enumerate(reader.function_headers)
            for found in parse_hbc_bytecode(header, reader)
        }
    names = [reader.strings[h.functionName] or "anonymous" for h in reader.function_headers]
    functions = script.view("code", "methods")[: len(names)]
    listed = {
        (number, line["offset"], line["text"].split(" ")[0])
        for number, function in enumerate(functions)
        for line in function["lines"]
        if not line["text"].startswith(" ")
    }
    return all(
        [
            # hermes-dec takes a leading U+FEFF for a byte-order mark.
            agree(
                "strings",
                {text.removeprefix("\ufeff") for text in script.strings()},
                set(map(as_printed, reader.strings)),
            ),
            agree("functions", set(enumerate(map(label, functions))), set(enumerate(names))),
            agree("instructions", listed, instructions),
        ]
    )


def check_assembly(script: Script, file: Path) -> bool:
    net = dnfile.dnPE(file).net
    literals, offset = set(), 1
    while offset < net.user_strings.sizeof():
        item = net.user_strings.get(offset)
        literals.add(as_printed(item.value_bytes().decode("utf-16-le", "surrogatepass")))
        offset += item.raw_size
    literals.discard("")
    names = {
        f"{kind.TypeNamespace}.{kind.TypeName}::{method.row.Name}".removeprefix(".")
        for kind in net.mdtables.TypeDef
        for method in kind.MethodList
        if method.row.Rva
    }
    names = {name[:120] + ("..." if len(name) > 120 else "") for name in names}
    ours = {text for text in script.strings() if text in literals or "::" not in text} - {""}
    methods = set(map(label, script.view("code", "methods"))) - {"literals"}
    return all([agree("literals", ours, literals), agree("methods", methods, names)])


def main(tripod: str, *files: str) -> int:
    results = []
    for file in map(Path, files):
        print(file)
        check = check_assembly if file.read_bytes().startswith(b"MZ") else check_hermes
        with tempfile.TemporaryDirectory() as folder:
            results.append(check(Script(tripod, file, folder), file))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
