#!/usr/bin/env python3
"""Scores the agents on labelled apps against a backend, and counts tokens with a real tokenizer.

Each APK needs a row in an expected.tsv beside it: `alert`, `techniques` and `also_allowed` for a
probe, or `worst_label` for an honest app. It needs build/bin/tripod and
benchmarks/requirements.txt. docs/figures.md has the results.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from cost import BUILD, table
from tokenizers import Tokenizer

Report = dict[str, Any]
LABELS = ["benign", "unknown", "suspicious", "malicious"]
TEMPLATE_TOKENS = 5  # What a chat template puts around each message.


class Meter(ThreadingHTTPServer):
    """Passes requests on to the backend, and keeps the text of each exchange."""

    def __init__(self, backend: str) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.backend = backend
        self.exchanges: list[list[str]] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Relay(BaseHTTPRequestHandler):
    server: Meter

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
        headers = {n: self.headers[n] for n in ("Content-Type", "Authorization") if self.headers[n]}
        url = self.server.backend + self.path.removeprefix("/v1")
        try:
            with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as response:
                status, reply = response.status, response.read()
        except urllib.error.HTTPError as error:
            status, reply = error.code, error.read()
        if body and status == 200 and self.path.endswith("/chat/completions"):
            request = json.loads(body)
            texts = [message["content"] for message in request["messages"]]
            # Some backends put the schema in the prompt.
            texts.append(json.dumps(request.get("response_format"), separators=(",", ":")))
            texts.append(json.loads(reply)["choices"][0]["message"]["content"] or "")
            self.server.exchanges.append(texts)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST

    def log_message(self, *_: Any) -> None:
        pass


@dataclass
class Run:
    apk: Path
    expected: dict[str, str]
    report: Report = field(default_factory=dict)
    exchanges: list[list[str]] = field(default_factory=list)

    def is_right(self) -> bool:
        label = self.report["verdict"]["label"]
        if "worst_label" in self.expected:
            worst = self.expected["worst_label"]
            return label != "unknown" and LABELS.index(label) <= LABELS.index(worst)
        return label in (LABELS[2:] if self.expected["alert"] == "yes" else LABELS[:1])

    def techniques(self) -> tuple[set[str], set[str], list[set[str]]]:
        """Those reported, those allowed, and those wanted, each of which has alternatives."""
        cells = self.expected["techniques"].split(",")
        wanted = [set(cell.split("|")) for cell in cells if cell]
        allowed = set(self.expected["also_allowed"].split(",")).union(*wanted)
        return {technique["id"] for technique in self.report["techniques"]}, allowed, wanted


def alerts(report: Report, author: str) -> list[str]:
    found = [f["proposed_by"] for f in report["findings"] if f["severity"] != "info"]
    return [name.removeprefix(author) for name in found if name.startswith(author)]


def scan(apk: Path, overrides: Path, options: argparse.Namespace, url: str = "") -> Report:
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"TRIPOD_OVERRIDES": str(overrides), "XDG_CONFIG_HOME": home}
        env |= {"TRIPOD_MODEL_URL": url, "TRIPOD_MODEL_NAME": options.model if url else ""}
        command = [options.bin / "tripod", "scan", apk, "--data-dir", f"{home}/data"]
        done = subprocess.run([*command, "--format", "json"], env=env, capture_output=True)
    if done.returncode != 0:
        sys.exit(f"{apk}: {done.stderr.decode()}")
    report: Report = json.loads(done.stdout)
    return report


def analyse(apk: Path, options: argparse.Namespace) -> Run:
    with (apk.parent / "expected.tsv").open() as rows:
        labelled = {row["file"]: row for row in csv.DictReader(rows, delimiter="\t")}
    run = Run(apk, labelled[apk.name])
    with tempfile.TemporaryDirectory() as folder, Meter(options.model_url) as meter:
        overrides = Path(folder)
        while options.rules_off and (rules := alerts(scan(apk, overrides, options), "rule:")):
            for rule in rules:
                file = overrides / "rules" / f"{rule}.yaml"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text("disabled: true\n")
        run.report = scan(apk, overrides, options, f"http://127.0.0.1:{meter.server_port}/v1")
        run.exchanges = meter.exchanges
        meter.shutdown()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        kept = {"report": run.report, "exchanges": run.exchanges}
        (options.keep / f"{apk.stem}.json").write_text(json.dumps(kept, indent=1))
    return run


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apks", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--model-url", required=True, help="the key is TRIPOD_MODEL_KEY")
    parser.add_argument("--model", default="")
    parser.add_argument(
        "--rules-off", action="store_true", help="switch off each rule that alerts on the app"
    )
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--jobs", type=int, default=4, help="apps at once")
    parser.add_argument("--bin", type=Path, default=BUILD / "bin")
    parser.add_argument("--keep", type=Path, help="a folder for the reports and exchanges")
    options = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(options.tokenizer).compile()
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda apk: analyse(apk, options), options.apks))

    rows, costs = [], []
    reported = right = wanted = found = 0
    for run in runs:
        texts = [text for exchange in run.exchanges for text in exchange]
        costs.append(sum(len(tokenizer.encode(text).ids) + TEMPLATE_TOKENS for text in texts))
        wrong: set[str] = set()
        missed: list[str] = []
        if "techniques" in run.expected:
            named, allowed, needed = run.techniques()
            wrong = named - allowed
            missed = ["/".join(sorted(either)) for either in needed if not either & named]
            reported, right = reported + len(named), right + len(named & allowed)
            wanted, found = wanted + len(needed), found + len(needed) - len(missed)
        verdict = run.report["verdict"]
        label = verdict["label"] + ("" if run.is_right() else " (wrong)")
        counts = [len(alerts(run.report, "explorer:")), len(run.exchanges), costs[-1]]
        errors = [" ".join(sorted(wrong)), " ".join(missed)]
        rows.append([run.apk.name, label, verdict["model_label"], *map(str, counts), *errors])
    table(["App", "Label", "Model's", "Claims", "Calls", "Tokens", "Wrong", "Missed"], rows)
    print(f"Labels right: {share(sum(run.is_right() for run in runs), len(runs))}")
    print(f"Technique precision: {share(right, reported)}; recall: {share(found, wanted)}")
    print(f"Tokens: median {median(costs):,.0f}, most {max(costs):,}")


if __name__ == "__main__":
    main()
