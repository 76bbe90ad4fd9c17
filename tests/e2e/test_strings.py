"""Hidden strings and indicators, through the confined extractor."""

import csv
from pathlib import Path

DECODERS = Path(__file__).parent.parent / "fixtures" / "decoders" / "classes.smali"
MANIFEST = '<manifest package="app.test"><application/></manifest>'


def indicators(report):
    return {(found["type"], found["value"]) for found in report["indicators"]}


def test_decoded_strings_reach_the_report_and_the_code_view(tripod, build_app):
    app = build_app({"AndroidManifest.xml": MANIFEST, "classes.smali": DECODERS.read_text()})
    [report] = tripod.json("scan", app)
    assert indicators(report) == {
        ("domain", "gate.hidden.invalid"),
        ("url", "https://gate.hidden.invalid/a"),
    }
    # These need AES, DES, SHA-1 and PBKDF2 where no file can be opened.
    code = tripod.run("inspect", app, "code").stdout
    for text in ("derived", "digested", "factory"):
        assert f'decoded("{text}"' in code


def test_each_probe_shows_its_host(tripod, test_data):
    probes = test_data / "probes"
    with (probes / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        [report] = tripod.json("scan", probes / row["file"])
        domains = {value for kind, value in indicators(report) if kind == "domain"}
        assert domains == set(row["indicators"].split(",")), row["file"]
