"""A sample whose label, strings and file names all try to escape from an output."""

import shutil
import unicodedata
import zipfile

NAME = '@SUM(1)"><img src=x onerror=window.pwned=1>\x1b[31m\u202e\nFORGED \\|*b*_i_ $x$'


def build_hostile(build_app, folder):
    app = shutil.copyfile(build_app("hostile"), folder / f"{NAME}.apk")
    with zipfile.ZipFile(build_app("forwarder")) as inner, zipfile.ZipFile(app, "a") as package:
        package.writestr(f"assets/{NAME}.dex", inner.read("classes.dex"))
        package.writestr("assets/page.html", "</pre><script>window.pwned=1</script>\x1b[2J")
    return app


def assert_no_controls(text):
    """Only line ends are left, and none of them is the sample's."""
    for line in text.replace("\r\n", "\n").split("\n"):
        assert not [c for c in line if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")], line
        assert not line.startswith(("FORGED", "# FORGED")), line
