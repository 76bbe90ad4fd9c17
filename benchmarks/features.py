"""Each feature through each interface, on an input and on one ten times its size."""

import itertools
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from containers import containers
from cost import BUILD, Cost, Trial, cold, medians, table, tripod
from desk import Desk, open_desk
from multiply import multiply
from rig import ROOT, Rig, variant

TIMES = 10
MOST_GROWTH = 12
FORMATS = ["text", "json", "markdown", "html", "csv", "stix", "misp", "navigator"]
Trials = dict[str, Trial]
# Makes the trials for an input of the size given, 1 or TIMES, with a folder of their own.
Scene = Callable[[int, Path], AbstractContextManager[Trials]]


@contextmanager
def mock_model() -> Iterator[list[str]]:
    """Options for a backend that answers at once, so that only Tripod's share is timed."""
    command = [sys.executable, str(ROOT / "tests" / "e2e" / "mock_backend.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield ["--model-url", server.stdout.readline().decode().strip(), "--model", "mock"]


def unseen_copies(app: Path, folder: Path) -> Callable[[], Path]:
    numbers = itertools.count()

    def make() -> Path:
        copy = folder / f"{(number := next(numbers))}.apk"
        copy.write_bytes(variant(app.read_bytes(), number))
        return copy

    return make


def subjects(report: dict[str, Any]) -> dict[str, str]:
    """What to ask each Query for: a method that the report cites, and things every app has."""
    evidence = (e for finding in report["findings"] for e in finding["evidence"])
    method = next((e["method"] for e in evidence if e.get("method")), None)
    if not method:
        sys.exit("choose an app whose report cites some code")
    return {
        "method": method,
        "class": method.partition("->")[0],
        "api": "Ljava/lang/StringBuilder;->toString",
        "field": "Landroid/os/Build$VERSION;->SDK_INT",
        "text": "http",
        "file": "AndroidManifest.xml",
    }


# The view of `inspect`, the web page's `kind`, MCP's tool, and the subject.
QUERIES = [
    ("manifest", "manifest", "read_manifest", ""),
    ("index", "index", "count_code", ""),
    ("", "classes", "list_classes", ""),
    ("class", "class_info", "read_class", "class"),
    ("code", "method", "read_method", "method"),
    ("callers", "callers", "find_callers", "api"),
    ("callees", "callees", "find_callees", "method"),
    ("uses", "field_uses", "find_field_uses", "field"),
    ("search", "search", "search_code", "text"),
    ("strings", "strings", "list_strings", ""),
    ("leaks", "leaks", "list_leaks", ""),
    ("files", "files", "list_files", ""),
    ("file", "file", "read_file", "file"),
]


def query_trials(desk: Desk, app: Path, report: dict[str, Any]) -> Trials:
    sha256, named = report["sample"]["sha256"], subjects(report)
    trials = {"inspect code, all": cold(tripod("inspect", app, "code"))}
    for view, kind, tool, about in QUERIES:
        subject = {"subject": named[about]} if about else {}
        if view:
            trials[f"inspect {view}"] = cold(tripod("inspect", app, view, *subject.values()))
        trials[f"web: code, {kind}"] = desk.page(f"/sample/{sha256}/code", kind=kind, **subject)
        trials[f"mcp {tool}"] = desk.tool(tool, False, sample=sha256, **subject)
    trials["mcp read_method, over HTTP"] = desk.tool(
        "read_method", True, sample=sha256, subject=named["method"]
    )
    return trials


def app_scene(original: Path) -> Scene:
    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        app = folder / "app.apk"
        multiply(original, app, size)
        copy = unseen_copies(app, folder)
        with mock_model() as model, open_desk(Rig(folder / "desk")) as desk:
            report = desk.rig.tripod("scan", app)[0]
            sha256 = report["sample"]["sha256"]
            other = desk.rig.tripod("scan", copy())[0]["sample"]["sha256"]
            forms = {"apk": app} | containers(app, folder / "forms")
            yield {
                **{f"scan {kind}, cold": cold(tripod("scan", f)) for kind, f in forms.items()},
                "scan with a model, cold": cold(tripod("scan", app, *model)),
                "scan": desk.command("scan", copy),
                "scan, seen before": desk.command("scan", app),
                "submit --wait": desk.command("submit", "--wait", copy),
                "spool": desk.drop(copy),
                **{f"show, {f}": desk.command("show", sha256, "--format", f) for f in FORMATS},
                "rescore --force": desk.command("rescore", "--force", sha256),
                "similar, two samples": desk.command("similar", sha256, other),
                "note": desk.command("note", other, "Seen before."),
                "ask": desk.command("ask", other, "--new", "What does it send?", *model),
                "web: report": desk.page(f"/sample/{sha256}"),
                "mcp read_report": desk.tool("read_report", sample=sha256),
                "mcp add_note": desk.tool("add_note", sample=other, text="Seen before."),
                **query_trials(desk, app, report),
            }

    return scene


def store_scene(apps: list[Path], reports: int) -> Scene:
    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        rig = Rig(folder / "desk")
        with rig:
            rig.start()
            sha256 = rig.tripod("scan", *apps)[0]["sample"]["sha256"]
        filler = BUILD / "benchmarks" / "multiply-reports"
        subprocess.run([filler, rig.data_dir, str(reports * size)], check=True, stdout=sys.stderr)
        export, backup = folder / "all.export", folder / "backup"
        with open_desk(rig) as desk:
            rig.tripod("export", export)
            rig.tripod("backup", backup)
            numbers = itertools.count()
            yield {
                "list, a page": desk.command("list", "--limit", 50),
                "list, all": desk.command("list"),
                "list --indicator": desk.command("list", "--indicator", "site7.invalid"),
                "similar": desk.command("similar", sha256),
                "status": desk.command("status"),
                "health": desk.command("health"),
                "metrics": desk.command("metrics"),
                "retry": desk.command("retry"),
                "cancel --all": desk.command("cancel", "--all"),
                "allow list": desk.command("allow", "list"),
                "webhook": desk.command("webhook"),
                "web": desk.command("web"),
                "batch, the list": desk.command("batch"),
                "rescore": desk.command("rescore"),
                "prune --dry-run": desk.command("prune", "--dry-run", "--reports", "1d"),
                "export": desk.command("export", "-"),
                "import, cold": cold(tripod("import", export)),
                "backup": desk.command("backup", lambda: folder / f"backup{next(numbers)}"),
                "restore, cold": cold(tripod("restore", backup)),
                **{f"web: {p}": desk.page(f"/{p}") for p in ("batches", "samples", "queue")},
                "web: search": desk.page("/samples", q="site7.invalid"),
                "mcp list_reports": desk.tool("list_reports", text="site7.invalid"),
                "mcp find_similar": desk.tool("find_similar", sample=sha256),
            }

    return scene


def feed_scene(app: Path, samples: int) -> Scene:
    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        (feed := folder / "feed").mkdir()
        copy = unseen_copies(app, feed)
        rows = [f"{copy().name}\tno\n" for _ in range(samples * size)]
        (labels := feed / "labels.tsv").write_text("file\talert\n" + "".join(rows))
        subprocess.run(["zip", "-qr", archive := folder / "feed.zip", feed], check=True)
        with open_desk(Rig(folder / "desk")) as desk:
            desk.rig.tripod("submit", "--batch", "night", "--wait", feed)
            yield {
                "submit --wait, a folder, cold": cold(tripod("submit", "--wait", feed)),
                "submit --wait, an archive, cold": cold(tripod("submit", "--wait", archive)),
                "submit --wait, seen before": desk.command("submit", "--wait", feed),
                "eval, cold": cold(tripod("eval", "--labels", labels)),
                **{f"batch, {f}": desk.command("batch", "night", "--format", f) for f in FORMATS},
                "web: digest": desk.page("/batch", name="night"),
            }

    return scene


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
        self.timed.update(re.split(r"\W", name)[0] for name in names)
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


def features(apps: list[Path], others: list[Path], runs: int, only: str) -> None:
    survey = Survey(runs, only)
    for app in apps:
        survey.scaled(app.name, app_scene(app))
    survey.scaled("1,000 reports", store_scene(apps, 1000))
    smallest = min(apps, key=lambda app: app.stat().st_size)
    survey.scaled(f"30 copies of {smallest.name}", feed_scene(smallest, 30))
    with tempfile.TemporaryDirectory() as folder:
        numbers = itertools.count()
        commands = ["doctor", "manual", "completion bash", "model list", "knowledge search sms"]
        commands += [f"rules lint {ROOT / 'configs' / 'rules'}"]
        survey.plain(
            "Cold",
            {" ".join(line.split()[:2]): cold(tripod(*line.split())) for line in commands}
            | {"keygen": lambda: cold(tripod("keygen", f"{folder}/{next(numbers)}"))()}
            | {f"scan {file.name}": cold(tripod("scan", file)) for file in others}
            | {f"inspect {f.name} strings": cold(tripod("inspect", f, "strings")) for f in others},
        )
    print(f"Growth above {MOST_GROWTH}:", ", ".join(survey.steep) or "none")
    listed = re.findall(r"(?m)^  (\w+)  ", subprocess.check_output(tripod("--help"), text=True))
    print("Commands not timed:", ", ".join(sorted(set(listed) - survey.timed)) or "none")
