"""The trials of each feature, grouped by the input that grows."""

import hashlib
import itertools
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from containers import containers
from cost import BUILD, Cost, Trial, cold, measure, tripod
from desk import Desk, open_desk
from multiply import multiply
from rig import ROOT, Rig, variant
from samples import alerting_app, attack_bundle, binaries, from_tests, scripts, with_file

FORMATS = ["text", "json", "markdown", "html", "csv", "stix", "misp", "navigator"]
Trials = dict[str, Trial]
# Makes the trials for an input of the size given, 1 or 10, with a folder of their own.
Scene = Callable[[int, Path], AbstractContextManager[Trials]]


@contextmanager
def mock_model() -> Iterator[list[str]]:
    """Options for a backend that answers at once, so that only Tripod's share is timed."""
    command = [sys.executable, str(ROOT / "tests" / "e2e" / "mock_backend.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield ["--model-url", server.stdout.readline().decode().strip(), "--model", "mock"]


@contextmanager
def mock_hub(files: dict[str, bytes]) -> Iterator[str]:
    """The address of a server that has `files` as Hugging Face would, in the repository a/b."""
    mock = from_tests("e2e", "mock_backend")
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    with mock.Backend() as server:
        server.RequestHandlerClass.do_HEAD = server.RequestHandlerClass.do_GET
        server.pages = {"/api/models/a/b": {"siblings": [{"rfilename": name} for name in files]}}
        for name, content in files.items():
            headers = {"X-Linked-ETag": f'"{hashes[name]}"', "X-Linked-Size": len(content)}
            server.pages[f"/a/b/resolve/main/{name}"] = mock.Response(200, content, headers)
        yield server.address


def unseen_copies(app: Path, folder: Path) -> Callable[[], Path]:
    numbers = itertools.count()

    def make() -> Path:
        copy = folder / f"{(number := next(numbers))}.apk"
        copy.write_bytes(variant(app.read_bytes(), number))
        return copy

    return make


def subjects(rig: Rig, app: Path, report: dict[str, Any]) -> dict[str, str]:
    """What to ask each Query for: if there is one, a method that the report cites."""
    api = "Ljava/lang/Object;-><init>"
    points = [e for finding in report["findings"] for e in finding["evidence"]]
    points += rig.tripod("inspect", app, "callers", api)[0]["points"]
    methods = [
        p["method"] for p in points if p.get("method", "").startswith("L") and not p.get("origin")
    ]
    classes = dict.fromkeys(method.partition("->")[0] for method in methods)
    described = (rig.tripod("inspect", app, "class", name)[0]["classes"][0] for name in classes)
    field = next((field for found in described for field in found.get("fields", [])), None)
    if not field:
        sys.exit("choose an app that has some fields")
    return {
        "method": methods[0],
        "class": next(iter(classes)),
        "api": api,
        "field": field,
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
    ("binaries", "binaries", "list_binaries", ""),
    ("frameworks", "frameworks", "list_frameworks", ""),
    ("files", "files", "list_files", ""),
    ("file", "file", "read_file", "file"),
]


def query_trials(desk: Desk, app: Path, sha256: str, named: dict[str, str]) -> Trials:
    trials = {"inspect code, all": cold(tripod("inspect", app, "code"))}
    for view, kind, tool, about in QUERIES:
        subject = {"subject": named[about]} if about else {}
        if view:
            trials[f"inspect {view}"] = cold(tripod("inspect", app, view, *subject.values()))
        trials[f"web: code, {kind}"] = desk.page(f"/sample/{sha256}/code", kind=kind, **subject)
        trials |= desk.tools(tool, sample=sha256, **subject)
    trials |= desk.tools("disassemble", sample=sha256, subject=named["method"], tool="dexdump")
    outside = ("inspect", app, "code", named["method"], "--tool")
    trials |= {
        f"inspect code --tool {t}": cold(tripod(*outside, t)) for t in ("baksmali", "dexdump")
    }
    return trials


def first_query(desk: Desk, copy: Callable[[], Path], tool: str, **subject: str) -> Trial:
    """On an app that is loaded, and of which nothing has been analysed."""

    def trial() -> Cost:
        sha256 = desk.rig.tripod("scan", copy())[0]["sample"]["sha256"]
        desk.tool("count_code", sample=sha256)()
        return desk.tool(tool, False, sample=sha256, **subject)()

    return trial


def app_scene(original: Path) -> Scene:
    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        app = folder / "app.apk"
        multiply(original, app, size)
        copy = unseen_copies(app, folder)
        with mock_model() as model, open_desk(Rig(folder / "desk")) as desk:
            report = desk.rig.tripod("scan", app)[0]
            sha256 = report["sample"]["sha256"]
            other = desk.rig.tripod("scan", copy(), *model)[0]["sample"]["sha256"]
            forms = {"apk": app} | containers(app, folder / "forms")
            named, written = subjects(desk.rig, app, report), folder / "report.md"
            markdown = tripod("show", sha256, "--format", "markdown")
            written.write_bytes(subprocess.check_output(markdown, env=desk.rig.env))
            yield {
                **{f"scan {kind}, cold": cold(tripod("scan", f)) for kind, f in forms.items()},
                "scan with a model, cold": cold(tripod("scan", app, *model)),
                **{
                    f"scan --profile {p}, cold": cold(tripod("scan", app, "--profile", p, *model))
                    for p in ("deep", "paper")
                },
                "audit, cold": cold(tripod("audit", written, app)),
                "audit with a model, cold": cold(tripod("audit", written, app, *model)),
                "scan": desk.command("scan", copy),
                "scan, seen before": desk.command("scan", app),
                "submit --wait": desk.command("submit", "--wait", copy),
                "spool": desk.drop(copy),
                **{f"show, {f}": desk.command("show", sha256, "--format", f) for f in FORMATS},
                "show --trace": desk.command("show", other, "--trace"),
                "rescore --force": desk.command("rescore", "--force", sha256),
                "similar, two samples": desk.command("similar", sha256, other),
                "note": desk.command("note", other, "Seen before."),
                "ask": desk.command("ask", other, "--new", "What does it send?", *model),
                "web: report": desk.page(f"/sample/{sha256}"),
                **{
                    f"web: download, {f}": desk.page(f"/sample/{sha256}", format=f)
                    for f in FORMATS
                    if f != "text"
                },
                "web: two samples": desk.page(f"/sample/{sha256}/similar", to=other),
                "web: note": desk.form(f"/sample/{other}/case", kind="note", text="Seen before."),
                **desk.tools("read_report", sample=sha256),
                **desk.tools("add_note", sample=other, text="Seen before."),
                "first read_method": first_query(
                    desk, copy, "read_method", subject=named["method"]
                ),
                "first find_callers": first_query(desk, copy, "find_callers", subject=named["api"]),
                "first list_leaks": first_query(desk, copy, "list_leaks"),
                **query_trials(desk, app, sha256, named),
            }

    return scene


def alert_trials(desk: Desk, report: dict[str, Any]) -> Trials:
    sha256 = report["sample"]["sha256"]
    finding = next(f for f in report["findings"] if f["severity"] != "info")
    line = next(e for e in finding["evidence"] if e["code"])
    add = ("allow", "add", sha256, "--rule", finding["proposed_by"])
    add_with_why = (*add, "--reason", "It is ours.", "--expires", "9d")
    return {
        "allow add": desk.command(*add_with_why),
        "allow list": desk.command("allow", "list"),
        "allow remove": desk.command(
            "allow", "remove", lambda: desk.rig.tripod(*add_with_why)[0]["id"]
        ),
        **desk.tools(
            "save_finding",
            sample=sha256,
            title="Reads a message",
            text="It takes the text of a message.",
            severity="info",
            evidence=[{key: line[key] for key in ("method", "offset", "code")}],
        ),
    }


def store_scene(apps: list[Path], reports: int) -> Scene:
    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        rig = Rig(folder / "desk")
        with rig:
            rig.start()
            sha256 = rig.tripod("scan", *apps)[0]["sample"]["sha256"]
            alert = rig.tripod("scan", alerting_app(folder))[0]
        filler = BUILD / "benchmarks" / "multiply-reports"
        subprocess.run([filler, rig.data_dir, str(reports * size)], check=True, stdout=sys.stderr)
        export, backup = folder / "all.export", folder / "backup"
        with open_desk(rig) as desk:
            rig.tripod("export", export)
            rig.tripod("backup", backup)
            numbers = itertools.count()

            def prune() -> Cost:
                other = Rig(folder / f"pruned{next(numbers)}")
                other.tripod("restore", backup)
                return measure(tripod("prune", "--reports", "1d"), other.env)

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
                "webhook": desk.command("webhook"),
                "web": desk.command("web"),
                "batch, the list": desk.command("batch"),
                "rescore": desk.command("rescore"),
                "prune --dry-run": desk.command("prune", "--dry-run", "--reports", "1d"),
                "prune, cold": prune,
                "export": desk.command("export", "-"),
                "import, cold": cold(tripod("import", export)),
                "backup": desk.command("backup", lambda: folder / f"backup{next(numbers)}"),
                "restore, cold": cold(tripod("restore", backup)),
                **{
                    f"web: {path}": desk.page(path)
                    for path in ("/", "/batches", "/samples", "/queue", "/metrics", "/readyz")
                },
                "web: search": desk.page("/samples", q="site7.invalid"),
                "web: relatives": desk.page(f"/sample/{sha256}/similar"),
                **desk.tools("list_reports", text="site7.invalid"),
                **desk.tools("find_similar", sample=sha256),
                **alert_trials(desk, alert),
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
                "web: digest, as CSV": desk.page("/batch", name="night", format="csv"),
            }

    return scene


def file_scene(carrier: Path, functions: int, strings: int) -> Scene:
    """Binaries, and a small app that is given a library or a framework's script."""

    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        files = binaries(functions * size, folder)
        trials: Trials = {}
        for kind, file in files.items():
            trials[f"scan {kind}, cold"] = cold(tripod("scan", file))
            for view in ("binaries", "code", "strings"):
                trials[f"inspect {view}, {kind}"] = cold(tripod("inspect", file, view))
        library = ("lib/arm64-v8a/libown.so", files["ELF"].read_bytes())
        for kind, (name, content) in ({"a library": library} | scripts(strings * size)).items():
            app = with_file(carrier, name, content, folder / f"with {kind}.apk")
            trials[f"scan an app with {kind}, cold"] = cold(tripod("scan", app))
            if kind != "a library":
                trials[f"inspect strings, {kind}"] = cold(tripod("inspect", app, "strings", name))
        yield trials

    return scene


def knowledge_scene(techniques: int) -> Scene:
    """An ATT&CK bundle, a playbook with as many passages, text to decode and a model's file."""

    @contextmanager
    def scene(size: int, folder: Path) -> Iterator[Trials]:
        count = techniques * size
        (bundle := folder / "attack.json").write_text(attack_bundle(count, 10))
        # Each example is a search, so more techniques too would be ten times two inputs.
        (examples := folder / "examples.json").write_text(attack_bundle(techniques, 10 * size))
        passages = (f"# Case {i}\n\nLook for word{i} in a receiver.\n\n" for i in range(count))
        (playbook := folder / "cases.md").write_text("".join(passages))
        rig = Rig(folder / "desk")

        def install() -> None:
            rig.tripod("knowledge", "import", bundle)
            rig.tripod("knowledge", "add", playbook)

        install()
        files = {bundle.name: bundle.read_bytes(), "empty.gguf": b"GGUF".ljust(size << 22)}
        with mock_hub(files) as hub, open_desk(rig) as desk:
            pull = ["env", f"HF_ENDPOINT={hub}", "HF_TOKEN=", *tripod("model", "pull", "a/b")]
            words: list[tuple[object, ...]] = [
                ("status",),
                ("import", bundle),
                ("update", f"{hub}/a/b/resolve/main/{bundle.name}"),
                ("reset",),
                ("search", "word7"),
                ("copy", folder / "other"),
                ("add", playbook),
                ("remove", "cases"),
                ("playbooks", "word7"),
            ]
            yield {
                **{
                    f"knowledge {w[0]}": desk.command("knowledge", *w, before=install)
                    for w in words
                },
                "knowledge benchmark": cold(tripod("knowledge", "benchmark", examples)),
                "model pull, cold": cold(pull),
                **desk.tools("search_techniques", text="word7"),
                **desk.tools("decode", text="4142" * 10 * count, steps=["hex", "xor k"]),
            }

    return scene
