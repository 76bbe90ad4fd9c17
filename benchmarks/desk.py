"""A running tripodd with every interface open, and trials through each of them."""

import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any
from urllib.parse import urlencode

from cost import Trial, measure, served, tripod, warmed
from rig import Rig, until

MCP_REVISION = "2025-11-25"
# Making one loads the certificate authorities, which takes longer than most requests.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Desk:
    rig: Rig
    spool: Path
    site: str
    token: str
    mcp_url: str
    mcp: subprocess.Popen[str]
    servers: list[int]

    def command(self, *arguments: object, before: Callable[[], object] = object) -> Trial:
        """An argument that is a function is called anew for each run. `before` is not timed."""

        def trial() -> Any:
            before()
            words = tripod(*(word() if callable(word) else word for word in arguments))
            return served(self.servers, lambda: measure(words, self.rig.env))()

        return trial

    def page(self, path: str, **parameters: str) -> Trial:
        url = f"{self.site}{path}?{urlencode(parameters)}"
        return warmed(served(self.servers, lambda: self._fetch(url)))

    def form(self, path: str, **fields: str) -> Trial:
        body = urlencode(fields).encode()
        return served(self.servers, lambda: self._fetch(self.site + path, body))

    def tool(self, name: str, over_http: bool = False, /, **arguments: object) -> Trial:
        def call() -> None:
            result = self.ask_mcp("tools/call", {"name": name, "arguments": arguments}, over_http)
            if result.get("isError"):
                raise SystemExit(f"MCP's {name} failed: {result}")

        return served(self.servers, call)

    def tools(self, name: str, **arguments: object) -> dict[str, Trial]:
        """One for each transport."""
        return {
            f"mcp {name}": warmed(self.tool(name, False, **arguments)),
            f"mcp {name}, over HTTP": warmed(self.tool(name, True, **arguments)),
        }

    def drop(self, make_file: Callable[[], Path]) -> Trial:
        """From a file's arrival in the spool to its report."""

        def trial() -> Any:
            file, done = make_file(), self.rig.follow_log()

            def arrive() -> None:
                shutil.move(file, self.spool)
                until(lambda: self.rig.follow_log() > done, "the spool")

            return served(self.servers, arrive)()

        return trial

    def ask_mcp(self, method: str, parameters: dict[str, object], over_http: bool = False) -> Any:
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters})
        if over_http:
            return json.loads(self._fetch(self.mcp_url, message.encode()))["result"]
        assert self.mcp.stdin and self.mcp.stdout
        print(message, file=self.mcp.stdin, flush=True)
        return json.loads(self.mcp.stdout.readline())["result"]

    def _fetch(self, url: str, body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}"}
        if url == self.mcp_url:
            headers |= {"Content-Type": "application/json", "MCP-Protocol-Version": MCP_REVISION}
        try:
            with DIRECT.open(urllib.request.Request(url, body, headers)) as reply:
                return bytes(reply.read())
        except urllib.error.HTTPError as error:
            raise SystemExit(f"{url} failed: {error}") from None


def first_url(text: str) -> str:
    return str(re.findall(r"http://[\d.:]+", text)[0])


@contextmanager
def open_desk(rig: Rig) -> Iterator[Desk]:
    spool = rig.data_dir.with_name("spool")
    spool.mkdir()
    with rig, ExitStack() as stack:
        daemon = rig.start("--web", "127.0.0.1:0", "--spool", spool)

        def mcp(*options: str) -> subprocess.Popen[str]:
            streams: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
            server = subprocess.Popen(tripod("mcp", *options), env=rig.env, text=True, **streams)
            stack.enter_context(server)
            stack.callback(server.terminate)
            return server

        over_stdio, over_http = mcp(), mcp("--listen", "0")
        assert over_http.stderr
        mcp_url = first_url(over_http.stderr.readline()) + "/mcp"
        site = first_url(subprocess.check_output(tripod("web"), env=rig.env, text=True))
        token = (rig.data_dir / "run" / "web.token").read_text().strip()
        servers = [daemon, over_stdio.pid, over_http.pid]
        desk = Desk(rig, spool, site, token, mcp_url, over_stdio, servers)
        desk.ask_mcp("initialize", {"protocolVersion": MCP_REVISION, "capabilities": {}})
        yield desk
