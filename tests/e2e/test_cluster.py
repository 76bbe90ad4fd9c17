"""Workers on other hosts: tripod-node, its keys, and network namespaces that stand in for hosts."""

# ruff: noqa: F811
import json
import os
import random
import re
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT, Tripod, workers
from test_daemon import KEY, digests, gate, stored  # noqa: F401
from test_knowledge import bundle
from test_queue import other_release, status, totals  # noqa: F401

RULE = """
title: Asks for SMS
severity: suspicious
attack: [T1412]
match: {uses: {capability: sms.read}}
"""


class Cluster:
    """A tripodd that runs no worker itself, and the nodes that join it."""

    def __init__(self, tripod, start, folder):
        self.tripod, self.start, self.folder = tripod, start, folder
        for name in ("hub", "node", "stranger"):
            tripod.run("keygen", folder / name)
        self.allowed = folder / "allowed"
        self.allowed.write_text((folder / "node.pub").read_text())
        self.address = "127.0.0.1:0"
        self.nodes = 0

    def serve(self, inside=()):
        keys = ("--key-file", self.folder / "hub.key", "--allowed-keys", self.allowed)
        arguments = ("--stages", "none", "--listen", self.address, *keys)
        self.daemon = self.start("tripodd", *arguments, inside=inside)
        self.address = re.search(r"may join at (\S+);", self.daemon.log.read_text())[1]

    def join(self, *arguments, key="node", hub="hub", program="tripod-node", env=None, inside=()):
        self.nodes += 1
        home = Tripod(self.folder / f"host{self.nodes}")
        keys = ("--key-file", self.folder / f"{key}.key")
        keys += ("--coordinator-key", self.folder / f"{hub}.pub")
        arguments += ("--join", self.address, *keys)
        node = self.start(program, *arguments, env=home.env | (env or {}), inside=inside)
        node.data_dir = home.data_dir
        return node


@pytest.fixture
def cluster(tripod, start, tmp_path):
    return Cluster(tripod, start, tmp_path)


class Hosts:
    """Two network namespaces with a cable between them. It takes no privilege."""

    def __init__(self, until):
        self.holders = []
        self.hub = self.make(["unshare", "--map-root-user", "--net"], until)
        self.node = self.make([*self.hub, "unshare", "--net"], until)
        self.ip(self.hub, f"link add name hub type veth peer name node netns {self.holders[1].pid}")
        for inside, name, number in [(self.hub, "hub", 1), (self.node, "node", 2)]:
            self.ip(inside, f"address add 192.0.2.{number}/24 dev {name}")
            self.ip(inside, f"link set dev {name} up")

    def make(self, command, until):
        holder = subprocess.Popen([*command, "cat"], stdin=subprocess.PIPE)
        self.holders.append(holder)
        until(lambda: holder.poll() or Path(f"/proc/{holder.pid}/comm").read_text() == "cat\n")
        assert holder.poll() is None, "this test needs user and network namespaces"
        return ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, inside, command):
        env = os.environ | {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
        subprocess.run([*inside, "ip", *command.split()], check=True, env=env)

    def cable(self, state):
        self.ip(self.hub, f"link set dev hub {state}")


@pytest.fixture
def hosts(until):
    made = Hosts(until)
    yield made
    for holder in made.holders:
        holder.communicate()


def says(process, text):
    return text in process.log.read_text()


def timeless(report):
    return report | {"time": "", "sightings": "", "usage": ""}


def test_a_node_in_another_namespace_works_and_outlasts_a_partition(
    tripod, cluster, hosts, copies, until
):
    first, *later = copies(7)
    tripod.env["TRIPOD_DAEMON_LEASE_SECONDS"] = "3"
    cluster.address = "192.0.2.1:7447"
    cluster.serve(inside=hosts.hub)
    stranger = cluster.join(key="stranger", inside=hosts.node)
    node = cluster.join(inside=hosts.node)
    (report,) = tripod.json("scan", first)
    assert workers(cluster.daemon) == {}

    hosts.cable("down")
    tripod.run("submit", *later)
    until(lambda: says(cluster.daemon, "was silent for 3 s"))
    assert "no extractor has joined" in tripod.run("status").stdout
    until(lambda: not (node.data_dir / "joined").exists())
    hosts.cable("up")
    until(lambda: totals(tripod) == {"done": 7})
    for other in tripod.json("show", *digests(later)):
        assert (other["revision"], other["findings"]) == (1, report["findings"])

    until(lambda: says(stranger, "does not allow this key"))
    assert says(cluster.daemon, "refused 192.0.2.2")
    assert not says(stranger, "started")
    assert {path.name for path in stranger.data_dir.rglob("*")} == {"node.lock", "run"}


def test_a_node_needs_no_shared_disk_to_make_the_same_reports(
    tripod, cluster, copies, tmp_path, until
):
    apps = copies(3)
    with zipfile.ZipFile(apps[0], "a") as large:
        large.writestr("assets/noise", random.Random(1).randbytes(3 << 20))
    with zipfile.ZipFile(tmp_path / "feed.zip", "w") as feed:
        for number, app in enumerate([*apps, apps[0]]):
            feed.write(app, f"{number}.apk")
    overrides = tmp_path / "overrides"
    (overrides / "rules").mkdir(parents=True)
    (overrides / "rules" / "mine.yaml").write_text(RULE)
    (overrides / "tripod.yaml").write_text(f"model: {{key: {KEY}}}")
    (tmp_path / "attack.json").write_text(bundle())
    alone = Tripod(tmp_path / "alone")
    for each in (tripod, alone):
        each.env["TRIPOD_OVERRIDES"] = str(overrides)
        each.run("knowledge", "import", tmp_path / "attack.json")

    cluster.serve()
    readers = [cluster.join("--stages", "extractor") for _ in range(2)]
    judge = cluster.join("--stages", "ranker,summarizer")
    reports = tripod.json("scan", tmp_path / "feed.zip")
    assert "T9001" in json.dumps(reports[0]["techniques"])
    assert [*map(timeless, reports)] == [*map(timeless, alone.json("scan", tmp_path / "feed.zip"))]
    assert len(reports) == len(apps)
    files = [path for path in judge.data_dir.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)
    assert not digests(files) & digests(apps)

    (overrides / "rules" / "mine.yaml").write_text(RULE.replace("Asks for", "Wants"))
    tripod.run("rescore")
    assert "Wants SMS" in tripod.run("show", *digests(apps[:1])).stdout

    for node in readers:
        node.terminate()
        assert node.wait(120) == 0
        assert not (node.data_dir / "node.tmp").exists()
    until(lambda: len(status(tripod)["queue"]["nodes"]) == 1)


def test_every_kind_of_override_is_sent_to_nodes():
    listed = (ROOT / "services" / "coordinator" / "gateway.cc").read_text()
    not_overridden = {"frameworks", "native", "tools.yaml", "tripod.yaml"}
    for name in set(os.listdir(ROOT / "configs")) - not_overridden:
        assert f'"{name}"' in listed


def test_a_models_key_stays_home_unless_it_is_told_to_travel(tripod, cluster, gate, copies, until):
    first, second = copies(2)
    gate.opened.set()
    backend = {"TRIPOD_MODEL_URL": gate.url}
    tripod.env |= backend | {"TRIPOD_MODEL_KEY": KEY, "TRIPOD_MODEL_FRESH": "true"}
    cluster.serve()
    keyless = cluster.join(env=backend)
    tripod.run("submit", first)
    until(lambda: "has the backend's address and key" in tripod.run("status").stdout)
    assert not gate.keys
    keyed = cluster.join(env=backend | {"TRIPOD_MODEL_KEY": "the-nodes-own-key"})
    until(lambda: totals(tripod) == {"done": 1})
    assert set(gate.keys) == {"Bearer the-nodes-own-key"}

    keyed.kill()
    cluster.daemon.terminate()
    cluster.daemon.wait(120)
    gate.keys.clear()
    tripod.env["TRIPOD_CLUSTER_SEND_MODEL_KEYS"] = "true"
    cluster.serve()
    assert tripod.json("scan", second)[0]["analysis"] == "model_reviewed"
    assert set(gate.keys) == {f"Bearer {KEY}"}
    assert subprocess.run(["grep", "-rqs", KEY, keyless.data_dir, keyless.log]).returncode != 0


def test_a_node_finishes_its_tasks_before_it_leaves(tripod, cluster, gate, copies, until):
    cluster.serve()
    cluster.join("--stages", "extractor,ranker")
    env = {"TRIPOD_MODEL_URL": gate.url, "TRIPOD_DAEMON_DRAIN_SECONDS": "600"}
    node = cluster.join("--stages", "explorer,reviewer,summarizer", env=env)
    tripod.run("submit", *copies(1), "--model-url", gate.url)
    until(lambda: gate.keys)
    node.terminate()
    until(lambda: says(node, "to finish"))
    assert " on node@" in tripod.run("status").stdout
    gate.opened.set()
    assert node.wait(120) == 0
    assert not int(status(tripod)["queue"].get("tasks_failed", 0))


def test_the_work_of_a_killed_node_goes_to_another(tripod, cluster, copies, until):
    cluster.serve()
    doomed = cluster.join()
    until(lambda: len(status(tripod)["queue"].get("workers", [])) == 5)
    doomed.send_signal(signal.SIGSTOP)
    tripod.run("submit", *copies(3))
    doomed.kill()
    cluster.join()
    until(lambda: totals(tripod) == {"done": 3})


def test_the_list_of_keys_is_read_as_people_save_it_and_while_tripodd_runs(cluster, until):
    line = cluster.allowed.read_text().strip()
    cluster.allowed.write_text("# Nobody yet.\n")
    cluster.serve()
    node = cluster.join("--stages", "ranker")
    until(lambda: says(node, "does not allow this key"))
    cluster.allowed.write_bytes(f"\ufeff# Racks\r\n\r\n  {line}\t# the first\r\n".encode())
    until((node.data_dir / "joined").exists)
    cluster.allowed.write_text("")
    until(lambda: says(node, "no longer allowed"))
    until(lambda: not workers(node))


def test_a_node_joins_only_the_tripodd_that_it_expects(tripod, cluster, other_release, until):
    cluster.serve()
    misled = cluster.join(hub="stranger")
    newer = cluster.join(program=other_release("tripod-node") / "tripod-node")
    until(lambda: says(misled, "trying again") and says(newer, "this node is version 9"))
    assert not status(tripod)["queue"].get("nodes")


def test_mistakes_with_keys_and_addresses_are_explained(tripod, cluster, start, tmp_path):
    secret, public = tmp_path / "hub.key", tmp_path / "hub.pub"
    before = secret.read_text()
    assert "exists" in tripod.run("keygen", tmp_path / "hub", status=2).stderr
    assert (secret.read_text(), secret.stat().st_mode & 0o777) == (before, 0o600)
    (tmp_path / "node.key").chmod(0o644)
    listen = ("--listen", "127.0.0.1:0")
    for arguments, complaint in [
        (listen, "needs --key-file"),
        (("--stages", "ranker"), "needs --listen"),
        (("--stages", "extracter"), "is not a stage"),
        ((*listen, "--key-file", public, "--allowed-keys", public), "is not a secret key"),
        ((*listen, "--key-file", secret, "--allowed-keys", secret), "this is a secret key"),
        ((*listen, "--key-file", tmp_path / "node.key", "--allowed-keys", public), "chmod"),
        (("--listen", "7447", "--key-file", secret, "--allowed-keys", public), "HOST:PORT"),
    ]:
        daemon = start("tripodd", *arguments)
        assert daemon.wait(120) == 2
        assert says(daemon, complaint)
        assert not says(daemon, before.split()[1])
