"""One APK's code in each other form that Tripod opens."""

import subprocess
import zipfile
from pathlib import Path

from multiply import DEX_NAME
from rig import ROOT


def containers(apk: Path, folder: Path) -> dict[str, Path]:
    """Its DEX files make a folder of samples."""
    folder.mkdir()
    made = {kind: folder / f"app.{kind}" for kind in ("dex", "jar", "xapk", "aab")}
    with zipfile.ZipFile(apk) as app, zipfile.ZipFile(made["jar"], "w") as jar:
        for name in filter(DEX_NAME.fullmatch, app.namelist()):
            app.extract(name, made["dex"])
            jar.writestr(name, app.read(name), zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(made["xapk"], "w") as splits:
        splits.writestr("manifest.json", '{"xapk_version": 2}')
        splits.write(apk, "base.apk")
    for kind, entry in {"apks": "splits/base-master.apk", "apkm": "base.apk"}.items():
        made[kind] = folder / f"app.{kind}"
        with zipfile.ZipFile(made[kind], "w", zipfile.ZIP_DEFLATED) as splits:
            splits.writestr("toc.pb" if kind == "apks" else "info.json", "")
            splits.write(apk, entry)
    repack = ROOT / "tests" / "fixtures" / "repack_app.sh"
    subprocess.run([repack, "bundle", apk, made["aab"]], check=True)
    for kind, options in {"feed": [], "encrypted feed": ["-P", "infected"]}.items():
        made[kind] = folder / f"{kind}.zip"
        subprocess.run(["zip", "-qj", *options, made[kind], apk], check=True)
    return made
