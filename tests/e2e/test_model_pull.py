"""`tripod model`, against a hub on loopback that answers as Hugging Face does."""

import hashlib
import random

import pytest
from mock_backend import Loopback, Quiet, Response

COMMIT = "c0ffee" + "0" * 34
WEIGHTS = b"GGUF" + random.Random(1).randbytes(300_000)
SHA256 = hashlib.sha256(WEIGHTS).hexdigest()
NAME = "tiny-Q4_K_M"
FILE = f"acme/tiny/{NAME}.gguf"


class HubHandler(Quiet):
    def do_GET(self):
        hub = self.server
        hub.seen.append(self.path)
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            return self.send(Response(401))
        if self.path == "/api/models/acme/tiny":
            return self.send(Response(200, {"siblings": [{"rfilename": n} for n in hub.files]}))
        name = self.path.partition("/acme/tiny/resolve/")[2].partition("/")[2]
        if name not in hub.files:
            return self.send(Response(404))
        headers = {
            "Location": f"{hub.store.address}/{name}",
            "X-Repo-Commit": COMMIT,
            "X-Linked-Size": len(hub.files[name]),
            "X-Linked-ETag": f'"{hub.claimed or hashlib.sha256(hub.files[name]).hexdigest()}"',
        }
        return self.send(Response(302, "Found", headers))

    do_HEAD = do_GET


class StoreHandler(Quiet):
    """Where the hub sends its clients for the bytes."""

    def do_GET(self):
        hub = self.server.hub
        hub.tokens_at_store.add(self.headers["Authorization"])
        asked = self.headers["Range"] if hub.takes_ranges else None
        start = int(asked.removeprefix("bytes=").removesuffix("-")) if asked else 0
        rest = hub.files[self.path[1:]][start:]
        limit = None
        if self.command == "GET":
            hub.starts.append(start)
            limit = hub.limits.pop(0) if hub.limits else None
        if limit == 0:
            return self.send(Response(410))
        headers = {"Content-Length": len(rest), "ETag": f'"{"e" * 64}"'}
        return self.send(Response(206 if asked else 200, rest[:limit], headers))

    do_HEAD = do_GET


@pytest.fixture
def hub(tripod):
    with Loopback(HubHandler) as hub, Loopback(StoreHandler) as hub.store:
        hub.store.hub = hub
        hub.files = {f"{NAME}.gguf": WEIGHTS}
        hub.token = hub.claimed = None
        hub.takes_ranges = True
        hub.limits = []  # How many bytes each download gets before it breaks; 0 is an error.
        hub.seen, hub.starts, hub.tokens_at_store = [], [], set()
        tripod.env |= {"HF_ENDPOINT": hub.address, "HF_TOKEN": ""}
        yield hub


def stored(tripod):
    return {path.name: path.read_bytes() for path in (tripod.data_dir / "models").glob("*.*")}


def listed(tripod):
    return {model["name"]: model.get("chosen", False) for model in tripod.json("model", "list")}


def test_a_pull_checks_the_file_and_chooses_it(tripod, hub):
    done = tripod.run("model", "pull", FILE)
    assert "100%" in done.stderr
    assert stored(tripod) == {f"{NAME}.gguf": WEIGHTS}
    assert hub.seen[-1] == f"/acme/tiny/resolve/{COMMIT}/{NAME}.gguf"
    assert listed(tripod) == {NAME: True}
    assert tripod.json("model", "pull", FILE)[0]["sha256"] == SHA256
    assert hub.starts == [0]


def test_the_default_is_asked_for_by_name(tripod, hub):
    assert "no such model" in tripod.run("model", "pull", status=2).stderr
    assert hub.seen == ["/Qwen/Qwen3-8B-GGUF/resolve/main/Qwen3-8B-Q4_K_M.gguf"]


def test_a_connection_that_keeps_breaking_is_resumed(tripod, hub):
    hub.limits = [50_000] * 5
    tripod.run("model", "pull", FILE)
    assert hub.starts == list(range(0, 300_000, 50_000))
    assert stored(tripod) == {f"{NAME}.gguf": WEIGHTS}


@pytest.mark.parametrize(("takes_ranges", "start"), [(True, 70_000), (False, 0)])
def test_a_later_pull_goes_on_where_one_stopped(tripod, hub, takes_ranges, start):
    hub.limits = [70_000, 0, 0]
    assert "from byte 70000" in tripod.run("model", "pull", FILE, status=2).stderr
    assert listed(tripod) == {}
    hub.takes_ranges = takes_ranges
    tripod.run("model", "pull", FILE)
    assert hub.starts[-1] == start
    assert stored(tripod) == {f"{NAME}.gguf": WEIGHTS}


@pytest.mark.parametrize(
    ("content", "claimed", "options", "complaint"),
    [
        (WEIGHTS[:-1] + b"?", SHA256, [], "was discarded"),
        (b"<html>Sign in</html>", None, [], "not a GGUF"),
        (WEIGHTS, None, ["--sha256", "0" * 64], f"has the SHA-256 {SHA256}"),
        (WEIGHTS, "not-a-hash", [], "give --sha256"),
    ],
    ids=["damaged", "a page", "not the pinned one", "no checksum"],
)
def test_a_file_that_cannot_be_trusted_is_not_kept(
    tripod, hub, content, claimed, options, complaint
):
    hub.files[f"{NAME}.gguf"], hub.claimed = content, claimed
    assert complaint in tripod.run("model", "pull", FILE, *options, status=2).stderr
    assert stored(tripod) == {}


def test_a_token_goes_to_the_hub_alone(tripod, hub):
    hub.token = "hf_test0123456789"
    assert "HF_TOKEN" in tripod.run("model", "pull", FILE, status=2).stderr
    tripod.env["HF_TOKEN"] = hub.token
    tripod.run("model", "pull", FILE)
    assert hub.tokens_at_store == {None}


def test_a_repository_a_quantisation_or_an_address_names_a_file(tripod, hub):
    parts = [f"Q8/tiny-Q8_0-0000{number}-of-00002.gguf" for number in (1, 2)]
    hub.files |= dict.fromkeys([*parts, "mmproj-Q4_K_M.gguf", "README.md"], WEIGHTS)
    for wanted in ("acme/tiny", f"{hub.address}/acme/tiny/blob/main/{NAME}.gguf?download=true"):
        assert tripod.json("model", "pull", wanted)[0]["name"] == NAME
    assert f"{NAME}.gguf" in tripod.run("model", "pull", "acme/tiny:Q2", status=2).stderr
    tripod.run("model", "pull", "acme/tiny:q8_0", "--no-use")
    assert len(stored(tripod)) == 3
    assert listed(tripod) == {NAME: True, "tiny-Q8_0-00001-of-00002": False}
    tripod.run("model", "remove", "tiny-Q8_0-00001-of-00002")
    assert list(stored(tripod)) == [f"{NAME}.gguf"]


@pytest.mark.parametrize(
    "wanted", ["tiny", "acme/tiny/../../x.gguf", "acme/tiny/a b.gguf", "a/b/c.bin"]
)
def test_a_name_that_is_no_model_is_refused_before_any_request(tripod, hub, wanted):
    assert "OWNER/REPO" in tripod.run("model", "pull", wanted, status=2).stderr
    assert not hub.seen


def test_a_file_of_ones_own_is_linked_and_never_deleted(tripod, tmp_path):
    own = tmp_path / "my model.gguf"
    own.write_bytes(WEIGHTS)
    tripod.run("model", "use", own)
    assert listed(tripod) == {"my model": True}
    tripod.run("model", "use", "none")
    assert listed(tripod) == {"my model": False}
    tripod.run("model", "use", "my model")
    tripod.run("model", "remove", "my model")
    assert (listed(tripod), own.read_bytes()) == ({}, WEIGHTS)
    assert "rules alone" in tripod.run("doctor").stdout
    assert "no local model" in tripod.run("model", "use", "my model", status=2).stderr
