#!/usr/bin/env python3
"""Counts the tokens of the code view and of baksmali's smali for the same methods.

It needs build/bin/tripod, baksmali, and benchmarks/requirements.txt. docs/figures.md has the
results.
"""

import argparse
import subprocess
import tempfile
import zipfile
from pathlib import Path

from cost import table, tripod
from tokenizers import Tokenizer


def view_methods(apk: Path) -> dict[str, str]:
    """Each method as `tripod inspect` prints it: its name, its declaration, its lines' offsets."""
    text = subprocess.run(
        tripod("inspect", apk, "code"), capture_output=True, text=True, check=True
    ).stdout
    return {block.partition("\n")[0]: block for block in text.split("\n\n")}


def smali_methods(apk: Path) -> dict[str, str]:
    """Each method that has code, with no debug information, annotations or blank lines."""
    with zipfile.ZipFile(apk) as archive:
        names = [n for n in archive.namelist() if n.startswith("classes") and n.endswith(".dex")]
    methods = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            options = ["--debug-info", "false", "--accessor-comments", "false", "--output", folder]
            subprocess.run(["baksmali", "disassemble", *options, f"{apk}/{name}"], check=True)
        for file in Path(folder).rglob("*.smali"):
            head, *bodies = file.read_text().split("\n.method ")
            owner = head.partition("\n")[0].split()[-1]
            for body in bodies:
                lines = bare_lines(".method " + body.partition("\n.end method")[0])
                if len(lines) > 1:
                    methods[f"{owner}->{lines[0].split()[-1]}"] = "\n".join(lines)
    return methods


def bare_lines(method: str) -> list[str]:
    lines = []
    in_annotation = False
    for line in method.splitlines():
        word = line.strip()
        in_annotation = in_annotation or word.startswith(".annotation")
        if word and not in_annotation and not word.startswith((".param", ".end param")):
            lines.append(line)
        in_annotation = in_annotation and word != ".end annotation"
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apks", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--methods", type=int, default=3000, help="about how many of each app")
    options = parser.parse_args()
    if options.methods < 1:
        parser.error("--methods must be at least 1")
    tokenizer = Tokenizer.from_pretrained(options.tokenizer).compile()
    rows = []
    for apk in options.apks:
        view, smali = view_methods(apk), smali_methods(apk)
        names = sorted(smali)[:: max(1, len(smali) // options.methods)]
        ours, theirs = (
            sum(len(tokenizer.encode(texts[name]).ids) for name in names) for texts in (view, smali)
        )
        rows.append([apk.name, str(len(names)), str(ours), str(theirs), f"{ours / theirs:.0%}"])
    table(["App", "Methods", "View", "Smali", "Share"], rows)


if __name__ == "__main__":
    main()
