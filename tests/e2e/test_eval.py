"""`tripod eval`. tests/tools checks the arithmetic."""

import hashlib
import json

import pytest
from test_agents import backend  # noqa: F401


def figures(evaluation, name):
    [path] = [path for path in evaluation["paths"] if path["name"] == name]
    return {figure["name"]: figure["value"] for figure in path["figures"]}


@pytest.fixture
def labels(copies, tmp_path):
    """Three copies of an app that alerts, one of them mislabelled; a broken file; a missing one."""
    copies(3)
    (tmp_path / "broken.apk").write_bytes(b"PK\x03\x04")
    (tmp_path / "labels.tsv").write_bytes(
        b"file\talert\ttechniques\r\n"
        b"app0.apk\tyes\tT1412\r\napp1.apk\tyes\tT1636.004|T1429,T1430\r\napp2.apk\tno\r\n"
        b"broken.apk\tyes\tT1430\r\ngone.apk\tyes\r\n"
    )
    return tmp_path / "labels.tsv"


def test_labels_are_read_as_a_spreadsheet_saves_them(tripod, labels):
    [result] = tripod.json("eval", "--labels", labels)
    sheet = (
        "June;;\r;;\rFile;Alert;Techniques\rapp0.apk;TRUE;T1412\r;;\r"
        '"app1.apk";1;"T1636.004|T1429,\nT1430"\r# A "remark\rapp2.apk;FALSE;\r'
        "broken.apk;Yes;T1430\rgone.apk;yes;\r"
    )
    for text, encoding in ((sheet, "utf-16"), (sheet.replace(";", ","), "utf-8-sig")):
        labels.write_bytes(text.encode(encoding))
        assert tripod.json("eval", "--labels", labels) == [result]


def test_a_name_that_no_report_can_have_is_pointed_out(tripod, labels):
    labels.write_text("file\talert\tbehaviours\napp0.apk\tyes\tprivacy\xa0stealing, Snooping\n")
    assert "no report can match 'Snooping';" in tripod.run("eval", "--labels", labels).stderr


def test_samples_with_no_report_count(tripod, labels):
    [result] = tripod.json("eval", "--labels", labels, "--runs", 2)
    assert (result["samples"], result["not_found"], result["clusters"]) == (5, 1, 3)
    assert [(p["name"], p["no_verdict"]) for p in result["paths"]] == [
        ("rules", 4),
        ("policy", 4),
        ("final", 4),
    ]
    final = figures(result, "final")
    assert (final["tpmr"], final["fpcr"], final["technique_recall"]) == (0.5, 0, 0.5)
    assert (final["jaccard_distance"], final["tokens"]) == (0, 0)
    assert "behaviour_f1" not in final and "cost" not in final
    assert tripod.json("eval", "--labels", labels, "--runs", 2, labels.parent) == [result]

    text = tripod.run("eval", "--labels", labels, "--skip-missing").stdout
    assert "66.7 (0.0-100.0)" in text and "not accuracy on real malware unless" in text
    assert tripod.json("list") == []
    assert not (tripod.data_dir / "eval.tmp").exists()


def test_malevals_files(tripod, copies, tmp_path):
    bad, good = (hashlib.sha256(app.read_bytes()).hexdigest() for app in copies(2))
    entry = {"type": "Spyware", "family": "X", "behavior": ["privacy stealing"], "url": ""}
    (tmp_path / "latest.json").write_text(json.dumps({bad.upper(): entry}))
    (tmp_path / "benign.json").write_text(json.dumps({good: {"type": "benign"}}))
    files = ["--labels", tmp_path / "latest.json", "--labels", tmp_path / "benign.json"]
    final = figures(tripod.json("eval", *files, tmp_path)[0], "final")
    assert (final["tpmr"], final["fpcr"], final["category_f1"]) == (1, 0, 1)
    assert final["behaviour_f1"] > 0 and "technique_recall" not in final


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file alert\na.apk yes\n", "it needs a header"),
        ("file,alert,techniques\na.apk,yes,T1636,T1646\n", "line 2: it has more cells"),
        ('file,alert\n"a.apk,yes\n', "line 2: a quotation mark"),
        ("file,alert,Alert\na.apk,yes,no\n", "two columns are named 'alert'"),
        ("file\talert\na.apk\tperhaps\n", "line 2: 'alert' must be"),
        ("file\talert\ttechniques\na.apk\tyes\tSMS\n", "not a technique"),
        ("file\talert\na.apk\tyes\na.apk\tno\n", "both as malware and as benign"),
        ("file\talert\na.apk\tyes\n", "no labelled sample"),
        ("file\talert\n", "holds no labels"),
        ('{"abc": {"type": "trojan"}}', "not a SHA-256"),
        ('{"abc": 1', "MalEval's form"),
    ],
)
def test_bad_labels_are_named(tripod, tmp_path, text, cause):
    (tmp_path / "labels").write_text(text)
    assert cause in tripod.run("eval", "--labels", tmp_path / "labels", status=2).stderr


@pytest.fixture
def with_model(tripod, backend, copies, tmp_path):  # noqa: F811
    copies(1)
    (tmp_path / "one.tsv").write_text("file\talert\napp0.apk\tyes\n")

    def run(*more, **options):
        arguments = ["--labels", tmp_path / "one.tsv", "--model-url", backend.url, *more]
        return tripod.json("eval", *arguments, **options)[0]

    return run, backend


def test_each_run_asks_the_model_again(with_model):
    run, model = with_model
    opinion = {"summary": "Hm.", "category": "spyware"}
    model.script["summarizer"] = [opinion | {"label": "malicious"}, opinion | {"label": "benign"}]
    result = run("--runs", 2, "--prompt-price", 1000, "--completion-price", 5000)
    assert len(model.prompts("summarizer")) == 2
    assert [figures(result, path)["tpmr"] for path in ["rules", "model", "final"]] == [1, 0.5, 1]
    calls = len(model.requests) / 2
    assert figures(result, "model")["tokens"] == 110 * calls
    assert figures(result, "model")["cost"] == pytest.approx(0.15 * calls)
    assert figures(result, "model")["jaccard_distance"] == 1
    assert figures(result, "rules")["tokens"] == 0


def test_indicators_can_be_hidden(with_model):
    run, model = with_model
    assert not run()["indicators_hidden"]
    assert run("--hide-indicators")["indicators_hidden"]
    shown, hidden = model.prompts("summarizer")
    for field in ["\nurl http", "What its own code can do"]:
        assert field in shown and field not in hidden


def test_a_failed_backend_is_not_scored_as_the_rules(with_model):
    run, model = with_model
    model.script["summarizer"] = [(401, {})]
    result = run(status=2)
    assert [figures(result, path)["tpmr"] for path in ["rules", "model", "final"]] == [1, 0, 0]
