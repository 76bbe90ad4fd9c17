"""Jobs against a real llama-server, started by hand or by tripodd.

The model is random but for a fixed order of preference among tokens, and knows nothing. Every reply
is JSON of the right shape only because the server enforces our schemas.
"""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import gguf
import numpy as np
import pytest

WIDTH = 64
CITATION = {"method": "La/Inbox;->onReceive", "offset": 7, "code": "getMessageBody("}

# The most liked first. With these it closes each string and list at once, and fills the one list in
# which the citation is allowed. Where a schema offers a choice, the letters make it.
FAVOURITES = ["</s>", json.dumps(CITATION, separators=(",", ":")), *'"]},{:[am']


def write_model(path):
    kinds = gguf.TokenType
    tokens = {"<unk>": kinds.UNKNOWN, "<s>": kinds.CONTROL, "</s>": kinds.CONTROL}
    tokens |= {f"<0x{byte:02X}>": kinds.BYTE for byte in range(256)}
    tokens |= {"▁": kinds.NORMAL, "<|im_start|>": kinds.CONTROL, "<|im_end|>": kinds.CONTROL}
    tokens |= {token: kinds.NORMAL for token in FAVOURITES if token not in tokens}
    names = list(tokens)

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(32768)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(1)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(2)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(names)
    writer.add_token_types(list(tokens.values()))
    writer.add_token_scores([0.0] * len(names))
    writer.add_add_space_prefix(False)

    random = np.random.default_rng(0)

    def noise(rows):
        return random.normal(0, 0.002, (rows, WIDTH)).astype(np.float32)

    # Every token's embedding is large in dimension 0, so that column of the output is a bias.
    embedding, output = noise(len(names)), noise(len(names))
    embedding[:, 0] = 1
    for byte in range(ord("!"), ord("~")):
        output[names.index(f"<0x{byte:02X}>"), 0] = 0.5
    for rank, token in enumerate(reversed(FAVOURITES)):
        output[names.index(token), 0] = 1 + rank / 4
    writer.add_tensor("token_embd.weight", embedding)
    writer.add_tensor("output.weight", output)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", noise(WIDTH))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def wait_until_healthy(server, url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            opener.open(f"{url}/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.1)
    pytest.fail("llama-server did not start")


@pytest.fixture
def llama_server():
    if not shutil.which("llama-server"):
        pytest.skip("llama-server is not in PATH; tests/run.sh installs it from conda-forge")


@pytest.fixture
def llama_url(tmp_path, context, llama_server):
    write_model(tmp_path / "tiny.gguf")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c {context} -np 1 -t 1 --chat-template chatml"
    with subprocess.Popen(
        ["llama-server", "-m", tmp_path / "tiny.gguf", *options.split()]
    ) as server:
        try:
            wait_until_healthy(server, f"http://127.0.0.1:{port}")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


# Each byte is a token here, so the smaller context turns the dossier down until it has been cut.
@pytest.mark.parametrize(("context", "overflows"), [(16384, False), (6144, True)])
def test_a_job_passes_through_all_five_workers(tripod, build_app, llama_url, overflows):
    tripod.env["TRIPOD_MODEL_MAX_LEADS"] = "1"
    app = build_app("forwarder")
    (report,) = tripod.json("scan", app, "--model-url", llama_url, "--model", "tiny", timeout=600)

    assert report["analysis"] == "model_reviewed"
    (trace,) = tripod.json("show", report["sample"]["sha256"], "--trace")
    assert ("overflow" in [call["outcome"] for call in trace["calls"]]) == overflows
    assert report["verdict"]["model_label"] == "malicious"
    (finding,) = [f for f in report["findings"] if f["proposed_by"] == "explorer:tiny"]
    assert [(review["by"], review["decision"]) for review in finding["reviews"]] == [
        ("verifier", "accept"),
        ("reviewer:tiny", "accept"),
    ]
    assert "getMessageBody" in finding["evidence"][0]["code"]


@pytest.fixture
def local_model(tripod, tmp_path, llama_server):
    """Chooses a model for tripodd's own llama-server."""
    write_model(tmp_path / "tiny.gguf")
    tripod.env["TRIPOD_LOCAL_MODEL_ARGUMENTS"] = "-t,1,--chat-template,chatml"
    tripod.env["TRIPOD_MODEL_MAX_LEADS"] = "1"
    tripod.run("model", "use", tmp_path / "tiny.gguf")


def servers_of(tripod):
    """The arguments of each llama-server that runs one of this test's models, by its pid."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            words = path.read_text(errors="replace").split("\0")
            if any(word.startswith(f"{tripod.data_dir}/models/") for word in words):
                found[int(path.parent.name)] = words
    return found


def test_tripodd_runs_the_chosen_model_for_a_scan_and_stops_it(tripod, local_model, copies, until):
    one, other = copies(2)
    (report,) = tripod.json("scan", one, timeout=600)
    assert (report["analysis"], report["versions"]["model"]) == ("model_reviewed", "tiny")
    until(lambda: not servers_of(tripod) and not tripod.is_served())

    log = tripod.data_dir / "llama-server.log"
    log.unlink()
    assert tripod.json("scan", other)[0]["verdict"] == report["verdict"]
    assert not log.exists(), "a variant's replies are all recorded, and need no server"
    assert tripod.json("scan", one, "--model-url", "")[0]["analysis"] == "rules_only"


def test_the_server_is_private_is_restarted_and_dies_with_tripodd(
    tripod, local_model, start, until
):
    tripodd = start("tripodd")
    assert not servers_of(tripod)
    checks = {check["name"]: check for check in tripod.json("doctor")}
    assert "did not hint" in checks["schema"]["detail"]
    assert checks["context"]["detail"] == "16384 tokens a request"
    ((pid, words),) = servers_of(tripod).items()
    assert words[words.index("--host") + 1] == "127.0.0.1"
    stranger = http.client.HTTPConnection("127.0.0.1", int(words[words.index("--port") + 1]))
    with contextlib.closing(stranger):
        stranger.request("POST", "/v1/chat/completions", "{}")
        assert stranger.getresponse().status == 401

    keeper = Path("/proc", Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    os.kill(pid, signal.SIGKILL)
    until(lambda: not keeper.exists())
    tripod.run("doctor")
    assert servers_of(tripod).keys() - {pid}
    tripodd.kill()
    until(lambda: not servers_of(tripod))


def test_the_server_gives_way_to_another_model_and_stops_when_idle(
    tripod, local_model, start, tmp_path, until
):
    write_model(tmp_path / "other.gguf")
    start("tripodd", env=tripod.env | {"TRIPOD_LOCAL_MODEL_IDLE_SECONDS": "3"})
    assert "tiny.gguf" in tripod.run("doctor").stdout
    tripod.run("model", "use", tmp_path / "other.gguf")
    assert "other.gguf" in tripod.run("doctor").stdout
    assert len(servers_of(tripod)) <= 1
    until(lambda: not servers_of(tripod))


def test_a_server_that_cannot_start_says_why(tripod, local_model, build_app, tmp_path):
    (tmp_path / "tiny.gguf").write_bytes(b"GGUF, and then nothing of use")
    done = tripod.run("scan", build_app("forwarder"), "--format", "json", status=2)
    assert json.loads(done.stdout)["analysis"] == "provisional"
    assert "llama-server exited" in done.stderr
    assert "llama-server.log" in done.stderr
    tripod.env["TRIPOD_LOCAL_MODEL_SERVER"] = "no-such-llama-server"
    assert "is not in PATH" in tripod.run("doctor", status=2).stdout
