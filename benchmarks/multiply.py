"""Builds an app that holds several copies of another's code, under distinct class names."""

import hashlib
import re
import struct
import zipfile
import zlib
from pathlib import Path

DEX_NAME = re.compile(r"classes\d*\.dex")
STRING_DATA, MAP_LIST = 0x2002, 0x1000


def u32(dex: bytes, at: int) -> int:
    return int.from_bytes(dex[at : at + 4], "little")


def uleb128(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + uleb128(value >> 7)


def read_strings(dex: bytes) -> list[tuple[int, bytes]]:
    """Each string's length in UTF-16 units, and its bytes."""
    strings = []
    for index in range(u32(dex, 0x38)):
        at, length, shift = u32(dex, u32(dex, 0x3C) + 4 * index), 0, 0
        while shift == 0 or dex[at - 1] & 0x80:
            length |= (dex[at] & 0x7F) << shift
            at, shift = at + 1, shift + 7
        strings.append((length, dex[at : dex.index(0, at)]))
    return strings


def defined_classes(dex: bytes) -> set[bytes]:
    strings = read_strings(dex)
    types = (u32(dex, u32(dex, 0x64) + 32 * index) for index in range(u32(dex, 0x60)))
    return {strings[u32(dex, u32(dex, 0x44) + 4 * index)][1] for index in types}


def rename(dex: bytes, classes: set[bytes], copy: int) -> bytes:
    """Adds a suffix to the name of each of `classes`. The strings and the map move to the end."""
    # "9z" sorts just where the ";" did, so every table stays in order.
    suffix = b"9z%d;" % copy
    out = bytearray(dex)
    map_at = u32(dex, 0x34)
    sections = [
        struct.unpack_from("<III", dex, map_at + 4 + 12 * i) for i in range(u32(dex, map_at))
    ]
    ends = [section[2] for section in sections[1:]] + [len(dex)]
    for (kind, _, start), end in zip(sections, ends, strict=True):
        if kind in (STRING_DATA, MAP_LIST):
            out[start:end] = bytes(end - start)
    sections = [section for section in sections if section[0] not in (STRING_DATA, MAP_LIST)]

    sections.append((STRING_DATA, u32(dex, 0x38), len(out)))
    for index, (length, text) in enumerate(read_strings(dex)):
        renamed = text[:-1] + suffix if text.lstrip(b"[") in classes else text
        struct.pack_into("<I", out, u32(dex, 0x3C) + 4 * index, len(out))
        out += uleb128(length + len(renamed) - len(text)) + renamed + b"\0"
    out += bytes(-len(out) % 4)
    sections.append((MAP_LIST, 1, len(out)))
    struct.pack_into("<I", out, 0x34, len(out))
    out += struct.pack("<I", len(sections)) + b"".join(struct.pack("<III", *s) for s in sections)

    struct.pack_into("<I", out, 0x20, len(out))
    struct.pack_into("<I", out, 0x68, len(out) - u32(dex, 0x6C))
    out[12:32] = hashlib.sha1(out[32:]).digest()
    struct.pack_into("<I", out, 8, zlib.adler32(out[12:]))
    return bytes(out)


def multiply(apk: Path, output: Path, copies: int) -> None:
    """The first copy keeps its names, so that the manifest still finds its components."""
    with zipfile.ZipFile(apk) as source, zipfile.ZipFile(output, "w") as target:
        entries = source.infolist()
        code = [(e, source.read(e)) for e in entries if DEX_NAME.fullmatch(e.filename)]
        for entry in entries:
            target.writestr(entry.filename, source.read(entry), entry.compress_type)
        classes = set().union(*(defined_classes(dex) for _, dex in code))
        for copy in range(1, copies):
            for number, (entry, dex) in enumerate(code, copy * len(code) + 1):
                target.writestr(
                    f"classes{number}.dex", rename(dex, classes, copy), entry.compress_type
                )
