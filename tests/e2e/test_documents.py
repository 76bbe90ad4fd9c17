"""--format markdown, csv, stix, misp and navigator, each before its consumer or its spec."""

import csv
import io
import json
import re
import uuid
from html.parser import HTMLParser
from pathlib import Path

import pymisp
import pytest
import stix2validator
from hostile import NAME, assert_no_controls, build_hostile
from markdown_it import MarkdownIt

FORMATS = ["markdown", "html", "csv", "stix", "misp", "navigator"]
OBSERVABLES = uuid.UUID("00abedb4-aa42-466c-9c01-fed23315a9b7")
HONEST = {
    "AndroidManifest.xml": '<manifest package="app.honest"><application/></manifest>',
    "classes.smali": ".class public La/A;\n.super Ljava/lang/Object;\n",
}
DROP = "http://drop.forwarder.invalid/sms"


@pytest.fixture
def apps(tripod, start, build_app, tmp_path):
    """Three that alert and one that does not, analysed as a batch beside one broken file."""
    tripod.daemon = start("tripodd")
    apps = {name: build_app(name, f"{name}.apk") for name in ("forwarder", "demo")}
    apps |= {"honest": build_app(HONEST), "hostile": build_hostile(build_app, tmp_path)}
    broken = tmp_path / "=broken.apk"
    broken.write_bytes(apps["demo"].read_bytes()[:200])
    tripod.run("submit", "--batch", "night", "--wait", *apps.values(), broken, status=2)
    return {name: tripod.json("scan", app)[0] | {"path": app} for name, app in apps.items()}


def sha256(report):
    return report["sample"]["sha256"]


def every_document(tripod, apps, format):
    """Of each sample alone, of all of them with one twice, and of their batch."""
    hashes = [sha256(report) for report in apps.values()]
    commands = [("show", one) for one in hashes] + [
        ("show", *hashes, hashes[0]),
        ("batch", "night"),
    ]
    return [tripod.run(*command, "--format", format).stdout for command in commands]


def shown(tripod, report, format):
    return tripod.run("show", sha256(report), "--format", format).stdout


def of_type(bundle, type):
    return [entry for entry in bundle["objects"] if entry["type"] == type]


def test_stix_passes_the_validator(tripod, apps):
    for text in every_document(tripod, apps, "stix"):
        options = stix2validator.ValidationOptions(version="2.1", enforce_refs=True)
        results = stix2validator.validate_string(text, options)
        assert results.is_valid, [str(error) for error in results.errors]
        # It asks for a hash of each page that a reference names, and ATT&CK's pages change.
        assert [w for w in map(str, results.warnings) if "{302}" not in w] == []
        bundle = json.loads(text)
        ids = [entry["id"] for entry in bundle["objects"]]
        assert len(ids) == len(set(ids))
        assert set(re.findall(r"[a-z0-9-]+--[0-9a-f-]{36}", text)) == {bundle["id"], *ids}
    assert len(of_type(bundle, "malware-analysis")) == 4

    report = apps["forwarder"]
    bundle = json.loads(shown(tripod, report, "stix"))
    [analysis], [file], [url] = (of_type(bundle, t) for t in ("malware-analysis", "file", "url"))
    assert (analysis["result"], analysis["sample_ref"]) == (report["verdict"]["label"], file["id"])
    for observable, keys in ((file, ["hashes", "name"]), (url, ["value"])):
        name = json.dumps({key: observable[key] for key in keys}, separators=(",", ":"))
        assert observable["id"].endswith(f"--{uuid.uuid5(OBSERVABLES, name)}")
    assert file["name"] == "forwarder.apk"
    assert {indicator["pattern"] for indicator in of_type(bundle, "indicator")} == {
        f"[file:hashes.'SHA-256' = '{sha256(report)}']",
        f"[url:value = '{DROP}']",
    }
    patterns = of_type(bundle, "attack-pattern")
    assert [p["external_references"][0]["external_id"] for p in patterns] == [
        technique["id"] for technique in report["techniques"]
    ]


def load_event(entry):
    event = pymisp.MISPEvent()
    event.load(json.dumps(entry))
    return event


def test_pymisp_reads_every_event(tripod, apps):
    described = json.loads((Path(pymisp.__file__).parent / "data/describeTypes.json").read_text())
    types_by_category = described["result"]["category_type_mappings"]
    for text in every_document(tripod, apps, "misp"):
        document = json.loads(text)
        events = [load_event(entry) for entry in document.get("response", [document])]
        for event in events:
            assert (event.distribution, event.published) == (0, False)
            assert len(event.info.encode()) <= 256
            for attribute in event.attributes:
                assert attribute.type in types_by_category[attribute.category]
                assert not attribute.to_ids
    assert len({event.uuid for event in events}) == 4

    event = load_event(json.loads(shown(tripod, apps["forwarder"], "misp")))
    assert {(attribute.type, attribute.value) for attribute in event.attributes} >= {
        ("sha256", sha256(apps["forwarder"])),
        ("mobile-application-id", "app.forwarder"),
        ("url", DROP),
    }
    tags = {tag.name for tag in event.tags}
    assert 'misp-galaxy:mitre-attack-pattern="SMS Messages - T1636.004"' in tags


def check_members(entry, required, optional):
    types = required | optional
    assert set(required) <= set(entry) <= set(types)
    assert all(type(value) is types[key] for key, value in entry.items())


def check_layer(layer):
    """By layers/spec/v4.5/layerformat.md of mitre-attack/attack-navigator."""
    optional = {"description": str, "sorting": int, "techniques": list}
    optional |= dict.fromkeys(["versions", "filters", "layout", "gradient"], dict)
    check_members(layer, {"name": str, "domain": str}, optional)
    assert layer["domain"] == "mobile-attack" and layer["sorting"] in range(4)
    assert layer["filters"] == {"platforms": ["Android"]}
    versions = layer["versions"]
    check_members(versions, {"navigator": str, "layer": str}, {"attack": str})
    assert versions["layer"] == "4.5"
    assert [int(part) for part in versions["navigator"].split(".")] >= [4, 9, 0]
    layout = layer["layout"]
    check_members(layout, {}, {"layout": str, "showID": bool, "expandedSubtechniques": str})
    assert layout["layout"] in ("side", "flat", "mini")
    assert layout["expandedSubtechniques"] in ("none", "all", "annotated")
    gradient = layer["gradient"]
    check_members(gradient, {"colors": list, "minValue": int, "maxValue": int}, {})
    assert len(gradient["colors"]) >= 2 and gradient["maxValue"] > gradient["minValue"]
    assert all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in gradient["colors"])
    for technique in layer["techniques"]:
        optional = {"score": int, "comment": str, "metadata": list}
        check_members(technique, {"techniqueID": str}, optional)
        assert re.fullmatch(r"T\d{4}(\.\d{3})?", technique["techniqueID"])
        assert technique["score"] <= gradient["maxValue"]
        for entry in technique["metadata"]:
            check_members(entry, {"name": str, "value": str}, {})


def test_a_layer_meets_its_specification_and_counts_samples(tripod, apps):
    layers = [json.loads(text) for text in every_document(tripod, apps, "navigator")]
    for layer in layers:
        check_layer(layer)
    attributed = [technique["id"] for report in apps.values() for technique in report["techniques"]]
    for layer in layers[-2:]:
        scores = {entry["techniqueID"]: entry["score"] for entry in layer["techniques"]}
        assert scores == {id: attributed.count(id) for id in attributed} != {}


def test_csv_has_a_row_for_each_file_and_no_formula(tripod, apps):
    for text in every_document(tripod, apps, "csv"):
        rows = list(csv.DictReader(io.StringIO(text), strict=True))
        assert all(None not in row and None not in row.values() for row in rows)
        for separator in ",;":
            for row in csv.reader(io.StringIO(text), delimiter=separator):
                assert not [cell for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert {row["sha256"]: row["verdict"] for row in rows[:4]} == {
        sha256(report): report["verdict"]["label"] for report in apps.values()
    }
    assert rows[4]["name"].endswith("=broken.apk") and rows[4]["error"] and not rows[4]["verdict"]
    assert any(row["app_label"].startswith("'=1+1\"") for row in rows)


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def count(self, name):
        return sum(tag == name for tag, _ in self.found)


def test_markdown_renders_only_our_own_structure(tripod, apps):
    ours = {"h1", "h2", "h3", "p", "ul", "li", "strong", "code", "pre"}
    ours |= {"table", "thead", "tbody", "tr", "th", "td"}
    pages = [MarkdownIt("gfm-like").render(t) for t in every_document(tripod, apps, "markdown")]
    for page in pages:
        assert {tag for tag, _ in Elements(page).found} <= ours
        assert "pwned" not in re.sub(r"(?s)<code.*?</code>", "", page)
    assert [Elements(page).count("h1") for page in pages] == [1, 1, 1, 1, 4, 1]
    assert "hxxp://drop[.]forwarder[.]invalid/sms" in pages[0] and "pwned" in pages[3]


def test_hostile_text_is_shown_and_steers_nothing(tripod, apps):
    hostile = apps["hostile"]
    tripod.run("note", sha256(hostile), NAME.replace("\n", " "), "--task", NAME.replace("\n", " "))
    for format in ["text", "json", *FORMATS]:
        for command in (("scan", hostile["path"]), ("batch", "night")):
            done = tripod.run(*command, "--format", format)
            assert "pwned" in done.stdout
            assert_no_controls(done.stdout + done.stderr)
            if format in ("text", "markdown", "html", "csv"):
                assert not re.search(r"http://\S*invalid", done.stdout)
    for page in map(Elements, every_document(tripod, apps, "html")):
        assert (page.count("script"), page.count("style"), page.count("html")) == (1, 1, 1)
        ids = [attributes["id"] for _, attributes in page.found if "id" in attributes]
        assert len(ids) == len(set(ids))
        for tag, attributes in page.found:
            assert tag not in ("img", "iframe", "link", "object", "base")
            assert not [name for name in attributes if name.startswith(("on", "src", "style"))]
            assert attributes.get("href", "#main") in {"#index", *(f"#{id}" for id in ids)}


def test_hostile_text_steers_no_list_and_no_log(tripod, apps, tmp_path):
    hostile = apps["hostile"]
    broken = tmp_path / f"{NAME}.zip"
    broken.write_bytes(b"PK\3\4")
    texts = [tripod.run("submit", "--wait", broken, status=2).stderr]
    views = [("inspect", hostile["path"], view) for view in ("manifest", "code", "files", "leaks")]
    for command in [
        ("list", "--sightings"),
        ("status",),
        ("submit", hostile["path"]),
        ("submit", "--wait", hostile["path"]),
        ("similar", sha256(hostile), sha256(apps["demo"])),
        *views,
    ]:
        texts += [tripod.run(*command, "--format", format).stdout for format in ("text", "json")]
    for text in [*texts, tripod.daemon.log.read_text()]:
        assert "pwned" in text
        assert_no_controls(text)


def test_an_analysts_verdict_rules_the_exports_and_notes_stay_at_home(tripod, apps):
    report = apps["forwarder"]
    before = json.loads(shown(tripod, report, "misp"))["Event"]
    tripod.run("note", sha256(report), "Ask legal first", "--tag", "ours")
    tripod.run("note", sha256(report), "--verdict", "benign", "--reason", "Our own relay")
    texts = {format: shown(tripod, report, format) for format in ["text", *FORMATS]}
    bundle = json.loads(texts["stix"])
    assert of_type(bundle, "malware-analysis")[0]["result"] == "benign"
    assert not of_type(bundle, "malware") + of_type(bundle, "indicator")
    event = json.loads(texts["misp"])["Event"]
    assert event["uuid"] == before["uuid"] and event["timestamp"] >= before["timestamp"]
    assert event["info"].startswith("benign") and DROP not in texts["misp"]
    assert json.loads(texts["navigator"])["techniques"] == []
    [row] = csv.DictReader(io.StringIO(texts["csv"]))
    assert (row["verdict"], row["decided_by"], row["tags"]) == ("benign", "analyst", "ours")
    for format, text in texts.items():
        for_people = format in ("text", "markdown", "html")
        assert ("Ask legal first" in text) == for_people
        assert ("Tripod said suspicious" in text) == for_people


@pytest.mark.parametrize("format", FORMATS)
def test_a_document_is_the_same_each_time_and_whole_despite_errors(tripod, build_app, format):
    app = build_app("forwarder")
    text = tripod.run("scan", app, "--format", format, "--fail-on", "suspicious", status=1).stdout
    [listing] = tripod.json("list")
    assert (
        tripod.run("show", "0" * 64, sha256(listing), "--format", format, status=2).stdout == text
    )
    assert tripod.run("show", "0" * 64, "--format", format, status=2).stdout == ""
    assert "is not one of text, json" in tripod.run("list", "--format", format, status=2).stderr
