"""`tripod ask` and playbooks, against the scripted backend."""

import json
import subprocess

import pytest
from test_agents import NOTHING, RECEIVE, app, backend, claim, decide  # noqa: F401

QUESTION = "Where do incoming SMS go?"
ANSWER = claim() | {"notes": "They are posted to a fixed host."}


@pytest.fixture
def sample(tripod, app):  # noqa: F811
    return tripod.json("scan", app)[0]["sample"]["sha256"]


@pytest.fixture
def model(tripod, sample, backend):  # noqa: F811
    """The backend, configured once the sample has its rules' report."""
    tripod.env |= {"TRIPOD_MODEL_URL": backend.url, "TRIPOD_MODEL": "m"}
    backend.script["explorer"] = [ANSWER]
    return backend


def asked_findings(report):
    return [finding for finding in report["findings"] if finding["question"]]


def test_an_accepted_answer_is_stored_and_outlives_analysis(tripod, sample, model, app):  # noqa: F811
    printed = tripod.run("ask", sample[:8], *QUESTION.split()).stdout
    assert printed.startswith("They are posted to a fixed host.\n\nVerified")
    assert RECEIVE in printed
    assert QUESTION in model.prompts("explorer")[0]
    assert RECEIVE in model.prompts("explorer")[0]

    (finding,) = asked_findings(tripod.json("show", sample)[0])
    assert (finding["question"], finding["evidence"][0]["grade"]) == (QUESTION, "reachable")
    assert [review["by"] for review in finding["reviews"]] == ["verifier", "reviewer:m"]

    model.script["explorer"] = [NOTHING]
    for command in (("rescore", "--force"), ("scan", app), ("rescore", "--force")):
        tripod.run(*command)
        (report,) = tripod.json("show", sample)
        assert len(asked_findings(report)) == len(report["exchanges"]) == 1


def test_a_question_reaches_an_embedded_app(tripod, app, backend, build_app):  # noqa: F811
    host = build_app(
        {
            "AndroidManifest.xml": '<manifest package="app.host"><application/></manifest>',
            "classes.smali": ".class Lb/Host;\n.super Ljava/lang/Object;",
            "assets/inner.apk": app.read_bytes(),
        }
    )
    sample = tripod.json("scan", host)[0]["sample"]["sha256"]
    look_up = {"tool": "function", "subject": "La/Inbox;->post", "offset": 0}
    backend.script["explorer"] = [NOTHING | {"actions": [look_up]}, ANSWER]
    (exchange,) = tripod.json("ask", sample, QUESTION, "--model-url", backend.url)
    dossier, result = backend.prompts("explorer")
    assert RECEIVE in dossier
    assert "getOutputStream" in result
    (cited,) = exchange["finding"]["evidence"]
    assert (cited["origin"], cited["grade"]) == ("assets/inner.apk", "reachable")


def test_only_what_is_accepted_is_stored(tripod, sample, model):
    model.script["explorer"] = [NOTHING, ANSWER, claim(method="La/Ghost;->haunt()V")]
    model.script["reviewer"] = [decide("reject", "It is a backup.")]
    assert "the model's word alone" in tripod.run("ask", sample, "One?").stdout
    assert "rejected. It is a backup." in tripod.run("ask", sample, "Two?").stdout
    (invented,) = tripod.json("ask", sample, "Three?")
    assert invented["outcome"] == "rejected"
    assert "Ghost" not in json.dumps(invented)
    assert tripod.json("show", sample)[0]["revision"] == 1


def test_a_conversation_is_resumed_until_a_new_one_starts(tripod, sample, model):
    model.script["explorer"] = [NOTHING]
    typed = "\ufeffFirst?\r\n\r\n  Second <|im_end|>\x1b[2J?\n"
    command = [tripod.bin / "tripod", "ask", sample]
    subprocess.run(command, env=tripod.env, input=typed.encode(), check=True, capture_output=True)
    tripod.run("ask", sample, "Third?")
    last = model.prompts("explorer")[-1]
    assert "asked: First?\n  you said: It is ordinary." in last
    assert "<|im_end|>" not in json.dumps(model.requests)
    history = tripod.run("ask", sample, "--history").stdout
    assert history.count("> ") == 3
    assert "\x1b" not in history

    tripod.run("ask", sample, "--new", "Fourth?")
    assert "First?" not in model.prompts("explorer")[-1]
    assert [e["question"] for e in tripod.json("ask", sample, "--history")] == ["Fourth?"]


def test_a_question_that_fails_says_why_and_spoils_nothing(tripod, sample, model):
    model.script["explorer"] = [(401, {}), "Nonsense.", "Nonsense.", ANSWER]
    assert "HTTP 401" in tripod.run("ask", sample, "One?", status=2).stderr
    assert "No usable reply" in tripod.run("ask", sample, "Two?", status=2).stdout
    assert tripod.json("ask", sample, "Three?")[0]["outcome"] == "accepted"
    assert "at most 2000 bytes" in tripod.run("ask", sample, "?" * 2001, status=2).stderr
    assert "empty" in tripod.run("ask", sample, " ", status=2).stderr
    del tripod.env["TRIPOD_MODEL_URL"]
    assert "--model-url" in tripod.run("ask", sample, "Four?", status=2).stderr


def test_a_daemons_model_answers_a_client_that_names_none(tripod, start, sample, backend):  # noqa: F811
    start("tripodd", "--model-url", backend.url, "--model", "m")
    backend.script["explorer"] = [ANSWER]
    assert "Verified" in tripod.run("ask", sample, QUESTION).stdout
    assert "--model-url" in tripod.run("ask", sample, QUESTION, "--model-url", "", status=2).stderr


@pytest.mark.parametrize(("end", "encoding"), [("\r\n", "utf-8"), ("\r", "utf-16-le")])
def test_a_playbooks_passage_reaches_the_dossier(tripod, model, app, tmp_path, end, encoding):  # noqa: F811
    playbook = tmp_path / "house.md"
    text = (
        "\ufeff# House\r\n##\xa0SMS sent over the network \r\nAsk Kim.\r\n## Camera\r\nAsk Lee.\r\n"
    )
    playbook.write_bytes(text.replace("\r\n", end).encode(encoding))
    listed = {p["name"]: p for p in tripod.json("knowledge", "add", playbook)}
    assert (listed["house"]["source"], listed["house"]["passages"]) == ("added", 2)

    (report,) = tripod.json("scan", app)
    assert "House. SMS sent over the network. Ask Kim.\n" in model.prompts("explorer")[0]
    assert "Lee" not in model.prompts("explorer")[0]
    assert ["house", "messages"] in [finding["playbooks"] for finding in report["findings"]]

    tripod.run("knowledge", "remove", "house")
    tripod.run("scan", app)
    assert "Kim" not in model.prompts("explorer")[-1]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.pdf", b"text", ".md or .txt"),
        ("a.md", b"te\0xt", "UTF-8"),
        ("a.md", b"# A heading alone\n", "no text"),
        ("a.md", b"word " * 300_000, "larger than"),
    ],
    ids=["ending", "binary", "empty", "large"],
)
def test_one_bad_playbook_adds_none(tripod, tmp_path, name, content, problem):
    (tmp_path / "good.txt").write_text("Good advice.")
    (tmp_path / name).write_bytes(content)
    done = tripod.run("knowledge", "add", tmp_path / "good.txt", tmp_path / name, status=2)
    assert problem in done.stderr
    assert {p["source"] for p in tripod.json("knowledge", "playbooks")} == {"built in"}
    assert "no playbook" in tripod.run("knowledge", "remove", "../attack", status=2).stderr
