"""Each backend's way of speaking, and each of its documented failures, against a mock."""

import json
import subprocess
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from mock_backend import HANG_UP, Backend, Response, completion, error, fitting, is_summarizer

KEY = "test-key-5f2c9e71d0"
KINDS = ["llama_server", "openai", "vllm", "ollama", "deepseek", "openrouter"]
SOON = {"retry-after-ms": 1}
TOO_LONG = "This model's maximum context length is 4096 tokens."


@pytest.fixture
def backend():
    with Backend() as server:
        yield server


@pytest.fixture(scope="module")
def app(build_app):
    return build_app("forwarder")


def outcomes(tripod, report):
    (trace,) = tripod.json("show", report["sample"]["sha256"], "--trace")
    return [call["outcome"] for call in trace["calls"]]


def checks(tripod, status=0):
    return {check["name"]: check for check in tripod.json("doctor", status=status)}


def in_success(code, message="Provider returned error", **fields):
    return error(200, message, code=code, **fields)


def cases(table):
    return [pytest.param(*name.split(": ")[:1], *row, id=name) for name, row in table.items()]


NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
NO_COMPRESSION = {"plugins": [{"id": "context-compression", "enabled": False}]}
DIALECTS = {
    "llama_server": ({"max_tokens": 2048} | NO_THINKING, "a.gguf file=/m/a.gguf parameters=7"),
    "openai": ({"max_completion_tokens": 2048}, "m"),
    "vllm": ({"max_tokens": 2048} | NO_THINKING, "m root=/m/a"),
    "ollama": ({"max_tokens": 2048, "reasoning_effort": "none"}, "m:latest digest=d1"),
    "deepseek": ({"max_tokens": 2048, "thinking": {"type": "disabled"}}, "m"),
    "openrouter": ({"max_tokens": 2048} | NO_COMPRESSION, "m"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_backend_is_known_and_spoken_to_in_its_own_way(tripod, backend, kind):
    backend.serve(tripod, kind)
    fields, identity = DIALECTS[kind]
    found = checks(tripod)
    assert {check["result"] for check in found.values()} == {"ok"}
    assert f"{kind} at {backend.url} serves {identity}" in found["backend"]["detail"]
    (request,) = backend.requests
    system = request.pop("messages")[0]["content"]
    mode = request.pop("response_format")["type"]
    assert request == {"model": "m", "temperature": 0} | fields
    assert (mode == "json_object") == ("json" in system) == (kind == "deepseek")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (
            "llama_server",
            {"chat_template_kwargs": {"enable_thinking": True, "reasoning_effort": "low"}},
        ),
        ("openai", {"reasoning_effort": "low"}),
        ("deepseek", {"thinking": {"type": "enabled"}, "reasoning_effort": "low"}),
        ("openrouter", {"reasoning": {"effort": "low"}}),
    ],
)
def test_reasoning_is_asked_for_in_each_ones_words(tripod, backend, kind, fields):
    backend.serve(tripod, kind)
    tripod.env["TRIPOD_MODEL_REASONING_EFFORT"] = "low"
    checks(tripod)
    assert backend.requests[0].items() >= fields.items()


UNUSABLE = {
    "llama_server: schema not enforced": (completion("Looks benign to me."), "malformed"),
    "llama_server: grammar failed": (error(500, "Failed to parse input at pos 0"), "malformed"),
    "llama_server: cut": (completion("```json", "length"), "cut"),
    "llama_server: only reasoning": (completion("", reasoning_content="Benign."), "blank"),
    "openai: refusal": (completion(None, refusal="I can't help with that."), "refused"),
    "openai: filtered": (completion(None, "content_filter"), "refused"),
    "openai: prompt flagged": (error(400, "Prompt was flagged", code="invalid_prompt"), "refused"),
    "openai: reasoning used the limit": (completion("", "length"), "cut"),
    "openai: a tool call": (completion(None, "tool_calls", tool_calls=[{}]), "failed"),
    "vllm: no finish reason": (completion('{"label":"benign"}', None), "failed"),
    "vllm: a finish reason of its own": (completion('{"label":"benign"}', "repetition"), "failed"),
    "vllm: only reasoning": (completion(None, reasoning="Benign."), "blank"),
    "ollama: cloud ignores the schema": (completion('{"label":"benign"}'), "malformed"),
    "ollama: cut": (completion('{"summary":"', "length"), "cut"),
    "deepseek: spaces": (completion(" " * 200), "blank"),
    "deepseek: filtered": (error(400, "Content Exists Risk"), "refused"),
    "openrouter: moderation": (error(403, "Your input was flagged", code=403), "refused"),
    "openrouter: guardrail": (error(403, "Request blocked by a guardrail", code=403), "refused"),
    "openrouter: moderation in 200": (in_success(403, metadata={"flagged_input": "x"}), "refused"),
    "openrouter: no choice": (Response(200, {"choices": []}), "failed"),
}


@pytest.mark.parametrize(("kind", "response", "outcome"), cases(UNUSABLE))
def test_an_unusable_reply_is_recorded_and_is_no_verdict(
    tripod, backend, app, kind, response, outcome
):
    backend.serve(tripod, kind).answer = lambda request: response
    (report,) = tripod.json("scan", app)
    verdict = report["verdict"]
    assert verdict["label"] == verdict["rules_label"] != "benign"
    assert verdict.get("model_label", "no_label") == "no_label"
    assert any(finding["severity"] != "info" for finding in report["findings"])
    assert "model-reply" in [gap["kind"] for gap in report["coverage"]["gaps"]]
    assert set(outcomes(tripod, report)) == {outcome}


OVERFLOWS = {
    "llama_server: too long": (error(400, "Too long", type="exceed_context_size_error"),),
    "openai: too long": (error(400, "Too long", code="context_length_exceeded"),),
    "vllm: too long": (error(400, TOO_LONG, type="BadRequestError"),),
    "vllm: the older form": (Response(400, {"object": "error", "message": TOO_LONG}),),
    "ollama: too long": (error(400, "the prompt is longer than the context length available"),),
    "deepseek: too long": (error(400, TOO_LONG),),
    "openrouter: too long": (in_success(400, TOO_LONG),),
    "openrouter: too large": (error(413, "Payload too large"),),
}


@pytest.mark.parametrize(("kind", "response"), cases(OVERFLOWS))
def test_a_prompt_that_overflows_is_made_smaller(tripod, backend, app, kind, response):
    asked = []

    def answer(request):
        if is_summarizer(request):
            asked.append(len(json.dumps(request["messages"])))
            return response if len(asked) == 1 else None

    backend.serve(tripod, kind).answer = answer
    (report,) = tripod.json("scan", app)
    assert asked[1] < asked[0]
    assert report["verdict"]["model_label"] == "malicious"
    assert outcomes(tripod, report)[-2:] == ["overflow", "answered"]


def test_ollama_is_not_left_to_cut_a_prompt_silently(tripod, backend, app):
    backend.serve(tripod, "ollama")
    # It states a context only once a request has made it load the model.
    loaded = {"models": [{"name": "m:latest", "context_length": 512}]}
    backend.pages["/api/ps"] = lambda: loaded if backend.requests else {"models": []}
    done = tripod.run("scan", app, "--format", "json", status=2)
    report = json.loads(done.stdout)
    assert "context is too small" in done.stderr
    assert report["analysis"] == "provisional"
    assert set(outcomes(tripod, report)) == {"overflow"}
    assert checks(tripod)["context"]["result"] == "warning"


PASSING = {
    "llama_server: loading": (error(503, "Loading model", SOON),),
    "llama_server: slots share a full context": (
        error(500, "Context size has been exceeded", SOON),
    ),
    "llama_server: killed": (HANG_UP,),
    "llama_server: killed in mid-reply": (Response(200, '{"choi', {"Content-Length": 99}),),
    **{
        f"openai: {status}": (error(status, "Later", SOON),) for status in (408, 409, 429, 500, 503)
    },
    "vllm: engine down": (error(500, "EngineCore encountered an issue", SOON),),
    "vllm: aborted": (completion("{", "abort"),),
    "ollama: full queue": (error(503, "server busy, please try again"),),
    "deepseek: no resources": (completion("{", "insufficient_system_resource"),),
    "deepseek: aborted": (completion("{", "aborted"),),
    "deepseek: kept alive, then closed": (Response(200, "\n\n\n", SOON),),
    **{f"deepseek: {status}": (error(status, "Later", SOON),) for status in (429, 500, 503)},
    **{f"openrouter: {status}": (error(status, "Later", SOON),) for status in (408, 429, 502, 503)},
    "openrouter: 502 in 200": (in_success(502, headers=SOON),),
    "openrouter: finish reason error": (completion("{", "error"),),
    "openrouter: credit held": (error(402, "In-flight budget", {"Retry-After": 1} | SOON),),
}


@pytest.mark.parametrize(("kind", "response"), cases(PASSING))
def test_a_failure_that_may_pass_is_tried_again(tripod, backend, kind, response):
    backend.serve(tripod, kind).first = [response]
    assert checks(tripod)["schema"]["result"] == "ok"
    assert backend.requests == [backend.requests[0]] * 2


@pytest.mark.parametrize("form", [lambda: 2, lambda: formatdate(time.time() + 4, usegmt=True)])
def test_retry_after_is_obeyed(tripod, backend, form):
    times = []

    def answer(_):
        times.append(time.monotonic())
        return error(429, "Later", {"Retry-After": form()}) if len(times) == 1 else None

    backend.serve(tripod, "openai").answer = answer
    checks(tripod)
    assert times[1] - times[0] >= 2


def test_retries_are_bounded(tripod, backend):
    backend.serve(tripod, "llama_server").answer = lambda _: error(500, "invalid UTF-8", SOON)
    assert "invalid UTF-8" in checks(tripod, status=2)["backend"]["detail"]
    assert len(backend.requests) == 4


def test_a_server_that_is_loading_is_not_taken_for_another(tripod, backend):
    models = backend.serve(tripod, "llama_server").pages["/v1/models"]
    pages = [models, error(503, "Loading model", SOON)]
    backend.pages["/v1/models"] = pages.pop
    assert "a.gguf" in checks(tripod)["backend"]["detail"]


def test_a_backend_that_never_replies_times_out(tripod, backend):
    over = threading.Event()
    backend.serve(tripod, "openai").answer = lambda _: over.wait() and HANG_UP
    tripod.env["TRIPOD_MODEL_TIMEOUT_SECONDS"] = "1"
    try:
        assert "timeout_seconds" in checks(tripod, status=2)["backend"]["detail"]
    finally:
        over.set()


LASTING = {
    "llama_server: wrong key": (error(401, "Invalid API Key"), "TRIPOD_MODEL_KEY"),
    "llama_server: not its API": (Response(200, "<html>"), "ends in /v1"),
    "llama_server: not supported": (error(501, "Not supported"), "Not supported"),
    "openai: wrong key": (error(401, f"Incorrect API key: {KEY[:12]}***"), "TRIPOD_MODEL_KEY"),
    "openai: no quota": (error(429, "Check your plan", code="insufficient_quota"), "out of credit"),
    "openai: moved": (Response(307, "", {"Location": "/v2"}), "redirects are not followed"),
    "vllm: no such model": (error(404, "The model `m` does not exist."), "model's name"),
    "ollama: not pulled": (error(404, 'model "m" not found, try pulling it'), "try pulling"),
    "deepseek: no balance": (error(402, "Insufficient Balance"), "out of credit"),
    "deepseek: bad parameter": (error(422, "Invalid Parameters"), "Invalid Parameters"),
    "openrouter: no credit": (error(402, "Insufficient credits", code=402), "out of credit"),
    "openrouter: no credit in 200": (in_success(402), "out of credit"),
    "openrouter: key limit": (error(403, f"Limit exceeded for {KEY}"), "exceeded for (key)"),
}


@pytest.mark.parametrize(("kind", "response", "advice"), cases(LASTING))
def test_a_lasting_failure_leaves_the_rules_report(tripod, backend, app, kind, response, advice):
    backend.serve(tripod, kind).answer = lambda request: response
    tripod.env["TRIPOD_MODEL_KEY"] = KEY
    done = tripod.run("scan", app, "--format", "json", status=2)
    report = json.loads(done.stdout)
    assert report["analysis"] == "provisional"
    assert report["verdict"]["label"] in ("suspicious", "malicious")
    assert advice in done.stderr
    assert KEY[:12] not in done.stderr
    assert len({json.dumps(request) for request in backend.requests}) == len(backend.requests)


NO_EMBEDDINGS = {
    "llama_server: not started with --embeddings": (error(501, "Not supported"), 1),
    "llama_server: no pooling": (error(400, "Pooling type 'none' is not OAI compatible"), 1),
    "llama_server: more than a batch": (error(500, "input is too large to process", SOON), 4),
    "openai: wrong key": (error(401, f"Incorrect API key: {KEY}"), 1),
}


@pytest.mark.parametrize(("kind", "response", "tries"), cases(NO_EMBEDDINGS))
def test_an_endpoint_that_gives_no_embeddings_says_so(tripod, backend, kind, response, tries):
    backend.serve(tripod, kind).answer = lambda request: response
    tripod.env |= {"TRIPOD_MODEL_EMBEDDINGS_URL": backend.url, "TRIPOD_MODEL_KEY": KEY}
    errors = tripod.run("knowledge", "search", "reads SMS", status=2).stderr
    assert f"HTTP {response.status}; check model.embeddings_url" in errors
    assert KEY not in errors
    assert len(backend.requests) == tries
    # What OpenAI refuses, and what Ollama would cut.
    assert all(0 < len(text.encode()) < 1024 for text in backend.requests[0]["input"])


def has(name):
    return lambda request: name in request


def has_schema(request):
    return "json_schema" in request["response_format"]


TURNED_DOWN = {
    "llama_server: samplers": (has_schema, "Failed to initialize samplers"),
    "openai: temperature": (has("temperature"), "'temperature' does not support 0"),
    "ollama: thinking": (has("reasoning_effort"), '"m" does not support thinking'),
    "openrouter: no schemas": (has_schema, "response_format json_schema is not supported"),
    "generic: OpenAI by a proxy": (has("max_tokens"), "Use 'max_completion_tokens' instead"),
    "generic: DeepSeek by a proxy": (has_schema, "This response_format type is unavailable now"),
}


@pytest.mark.parametrize(("kind", "offends", "complaint"), cases(TURNED_DOWN))
def test_what_a_backend_turns_down_is_left_out(tripod, backend, app, kind, offends, complaint):
    backend.serve(tripod, kind).answer = lambda request: offends(request) and error(400, complaint)
    (report,) = tripod.json("scan", app)
    assert report["verdict"]["model_label"] == "malicious"
    assert set(outcomes(tripod, report)) == {"answered"}


@pytest.mark.parametrize(
    ("kind", "usage"),
    [
        ("openai", {"prompt_tokens_details": {"cached_tokens": 600}}),
        ("deepseek", {"prompt_cache_hit_tokens": 600, "prompt_cache_miss_tokens": 400}),
    ],
)
def test_cost_follows_the_prices_and_the_backends_cache(tripod, backend, app, kind, usage):
    backend.serve(tripod, kind).answer = lambda request: completion(fitting(request), usage=usage)
    prices = {"PROMPT": "2", "CACHED_PROMPT": "0.5", "COMPLETION": "10"}
    tripod.env |= {f"TRIPOD_MODEL_{name}_PRICE": price for name, price in prices.items()}
    used = tripod.json("scan", app)[0]["usage"]
    assert used["cached_prompt_tokens"] == 600 * len(backend.requests)
    assert used["cost"] == pytest.approx(len(backend.requests) * (800 + 300 + 100) / 1e6)


def test_without_prices_the_cost_is_the_backends_or_none(tripod, backend, app):
    backend.serve(tripod, "openrouter")
    assert "cost" not in tripod.json("scan", app)[0]["usage"]
    backend.answer = lambda request: completion(fitting(request), usage={"cost": 0.25})
    used = tripod.json("scan", app, "--fresh")[0]["usage"]
    assert used["cost"] == 0.25 * used["model_calls"]


def test_the_doctor_catches_a_backend_that_ignores_schemas(tripod, backend):
    backend.serve(tripod).answer = lambda _: completion('{"greeting": "Hello!"}')
    found = checks(tripod, status=2)
    assert (found["backend"]["result"], found["schema"]["result"]) == ("ok", "failed")


def test_the_doctor_tries_the_backend_of_a_running_daemon(tripod, backend, start):
    backend.serve(tripod, "vllm")
    start("tripodd")
    del tripod.env["TRIPOD_MODEL_URL"], tripod.env["TRIPOD_MODEL"]
    assert backend.url in checks(tripod)["backend"]["detail"]


def processes_of(tripod):
    """The command line and environment of tripodd and of its children."""
    (status,) = tripod.json("status")
    tasks = Path(f"/proc/{status['pid']}/task")
    children = [pid for task in tasks.iterdir() for pid in (task / "children").read_text().split()]
    assert children
    return b"".join(
        Path(f"/proc/{pid}/{page}").read_bytes()
        for pid in [status["pid"], *children]
        for page in ("cmdline", "environ")
    )


def test_a_key_that_the_backend_repeats_is_kept_nowhere(tripod, backend, app):
    seen = []

    def answer(request):
        if is_summarizer(request):
            seen.append(processes_of(tripod))
        return completion(fitting(request).replace("So it is.", KEY), reasoning=KEY)

    backend.serve(tripod, "vllm").answer = answer
    backend.pages["/v1/models"]["data"][0]["root"] = KEY
    tripod.env["TRIPOD_MODEL_KEY"] = KEY
    (report,) = tripod.json("scan", app)
    trace = tripod.run("show", report["sample"]["sha256"], "--trace").stdout
    assert backend.keys == {f"Bearer {KEY}"}
    assert "(key)" in trace
    assert KEY not in json.dumps(report) + trace + tripod.run("doctor").stdout
    assert KEY.encode() not in seen[0]
    assert subprocess.run(["grep", "-rqs", KEY, tripod.data_dir]).returncode != 0
