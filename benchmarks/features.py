"""Each feature through each interface, on an input and on one ten times its size."""

import json
import re
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from cost import Cost, cold, measure, medians, table, tripod
from rig import ROOT, Rig
from samples import alerting_app
from scenes import Scene, Trials, app_scene, feed_scene, file_scene, knowledge_scene, store_scene

TIMES = 10
MOST_GROWTH = 12
SCENES = ["app", "store", "feed", "files", "knowledge", "plain"]
OWN_RULE = """id: texts
title: Sends a message's text
summary: The text of an SMS goes to the network.
severity: suspicious
benign_uses: Forwarders.
match: {flow: {from: sms.read, to: network.send}}
tests: {matches: ["APP"]}
"""


def cells(costs: list[Cost]) -> list[str]:
    columns = zip(*((cost.cpu_ms, cost.wall_ms, cost.peak_mib) for cost in costs), strict=True)
    return [", ".join(f"{n:.{int(n < 10)}f}" for n in column) for column in columns]


class Survey:
    def __init__(self, runs: int, only: str) -> None:
        self.runs = runs
        self.only = re.compile(only)
        self.timed: set[str] = set()
        self.steep: list[str] = []

    def chosen(self, trials: Trials) -> list[str]:
        names = sorted(filter(self.only.search, trials))
        self.timed.update(names)
        return names

    def scaled(self, title: str, scene: Scene) -> None:
        rows = []
        with (
            tempfile.TemporaryDirectory() as one,
            tempfile.TemporaryDirectory() as ten,
            scene(1, Path(one)) as small,
            scene(TIMES, Path(ten)) as large,
        ):
            for name in self.chosen(small):
                pair = {"small": (small[name], self.runs), "large": (large[name], self.runs)}
                a, b = medians(pair).values()
                growth = max(b.cpu_ms / a.cpu_ms, b.peak_mib / a.peak_mib)
                if growth > MOST_GROWTH:
                    self.steep.append(f"{name} ({growth:.1f})")
                rows.append([name, *cells([a, b]), f"{growth:.1f}"])
        table([f"{title}, and {TIMES} times that", "CPU ms", "Wall ms", "Peak MiB", "Growth"], rows)

    def plain(self, title: str, trials: Trials) -> None:
        costs = medians({name: (trials[name], self.runs) for name in self.chosen(trials)})
        rows = [[name, *cells([cost])] for name, cost in costs.items()]
        table([title, "CPU ms", "Wall ms", "Peak MiB"], rows)


def plain_trials(folder: Path, others: list[Path]) -> Trials:
    rules = ROOT / "configs" / "rules"
    (own := folder / "own").mkdir()
    (own / "texts.yaml").write_text(OWN_RULE.replace("APP", str(alerting_app(folder))))
    (model := folder / "empty.gguf").write_bytes(b"GGUF")
    rig = Rig(folder / "home")

    def remove_model() -> Cost:
        rig.tripod("model", "use", model)
        return measure(tripod("model", "remove", model.stem), rig.env)

    lines = ["doctor", "manual", "model list", "keygen keys"]
    lines += [f"completion {shell}" for shell in ("bash", "zsh", "fish", "next")]
    return {
        **{line.removesuffix(" keys"): cold(tripod(*line.split())) for line in lines},
        "rules lint": cold(tripod("rules", "lint", rules)),
        "rules test": cold(tripod("rules", "test", own)),
        "model use": cold(tripod("model", "use", model)),
        "model remove": remove_model,
        **{f"scan {file.name}": cold(tripod("scan", file)) for file in others},
        **{f"inspect strings, {f.name}": cold(tripod("inspect", f, "strings")) for f in others},
    }


def commands_under(*words: str) -> Iterator[str]:
    text = subprocess.check_output(tripod(*words, "--help"), text=True)
    below = re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", text)
    if not below:
        yield " ".join(words)
    for word in below:
        yield from commands_under(*words, word)


def all_features() -> Iterator[str]:
    """What the program itself lists, each as the name of its row begins."""
    yield from commands_under()
    views = subprocess.check_output(tripod("inspect", "--help"), text=True)
    for view in re.findall(r"VIEW REQUIRED +(.*)", views)[0].split(" | "):
        yield f"inspect {view.split()[0]}"
    formats = subprocess.check_output(tripod("show", "--help"), text=True)
    for name in re.findall(r"--format FORMAT +(.*);", formats)[0].split(", "):
        yield f"show, {name}"
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    for tool in json.loads(subprocess.check_output(tripod("mcp"), input=request, text=True))[
        "result"
    ]["tools"]:
        yield f"mcp {tool['name']}"


def features(
    apps: list[Path], others: list[Path], runs: int, only: str, scenes: Collection[str]
) -> None:
    survey = Survey(runs, only)
    smallest = min(apps, key=lambda app: app.stat().st_size)
    scaled = [("app", app.name, app_scene(app)) for app in apps]
    scaled += [
        ("store", "1,000 reports", store_scene(apps, 1000)),
        ("feed", f"30 copies of {smallest.name}", feed_scene(smallest, 30)),
        ("files", "1,000 functions or 10,000 strings", file_scene(smallest, 1000, 10_000)),
        ("knowledge", "100 techniques, or a model of 4 MiB", knowledge_scene(100)),
    ]
    for name, title, scene in scaled:
        if name in scenes:
            survey.scaled(title, scene)
    if "plain" in scenes:
        with tempfile.TemporaryDirectory() as folder:
            survey.plain("Cold", plain_trials(Path(folder), others))
    print(f"Growth above {MOST_GROWTH}:", ", ".join(survey.steep) or "none")
    if not only and set(scenes) == set(SCENES):
        missed = (
            feature
            for feature in all_features()
            if not any(re.match(rf"{re.escape(feature)}\b", row) for row in survey.timed)
        )
        print("Not timed:", ", ".join(missed) or "none")
