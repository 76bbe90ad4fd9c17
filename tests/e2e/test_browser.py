"""The web pages and the HTML files, in Debian's Chromium.

With TRIPOD_SCREENSHOTS=FOLDER, every page is also saved there: light, dark and narrow.
"""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hostile import NAME, assert_no_controls, build_hostile
from playwright.sync_api import expect, sync_playwright
from test_similar import sources

PATIENCE_MS = 120_000
WIDE = {"width": 1280, "height": 900}
NARROW = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test on any error in the console, such as a breach of the security policy."""
    context = browser.new_context(viewport=WIDE)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.faults, page.hosts = [], set()
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("dialog", lambda dialog: page.faults.append(dialog.message))
    page.on("console", lambda said: said.type == "error" and page.faults.append(said.text))
    page.on("request", lambda request: page.hosts.add(urlsplit(request.url).hostname))
    yield page
    context.close()
    assert page.faults == []
    assert page.hosts <= {"127.0.0.1", None}


@pytest.fixture
def site(tripod, start, page, build_app):
    """A daemon with one night's batch, and the page logged in at its digest."""
    daemon = start("tripodd", "--web", "127.0.0.1:0")
    tripod.run("submit", "--batch", "night", "--wait", build_app("demo"), build_app("forwarder"))
    page.goto(tripod.run("web").stdout.strip())
    daemon.url = page.url.rstrip("/")
    return daemon


def open_the_proof(page):
    """Two clicks from a digest."""
    page.get_by_role("link", name="Night Sky").click()
    expect(page.locator("h1:visible")).to_have_text("Night Sky")
    sink = page.locator(".finding[open] .sink:visible").filter(has=page.locator("summary")).first
    expect(sink.locator(".marked")).to_be_hidden()
    sink.locator("summary").click()
    expect(sink.locator(".marked")).to_be_visible()
    expect(sink.locator(".marked")).to_contain_text("getOutputStream().write(")
    expect(sink.locator(".marked")).to_contain_text("hxxp://drop[.]forwarder[.]invalid")
    return sink


def test_two_clicks_lead_from_the_digest_to_the_cited_line(site, page):
    expect(page.locator("h1")).to_have_text("night")
    open_the_proof(page).locator(".where a").click()
    expect(page.locator(".marked")).to_contain_text("http://drop.forwarder.invalid/sms")
    page.get_by_role("link", name="Callers").click()
    page.get_by_role("link", name="Inbox.onReceive").click()
    page.locator(".marked").get_by_role("link", name="Inbox.post").click()
    expect(page.locator("h2")).to_have_text("Inbox.post")


def test_a_file_does_the_same_and_loads_nothing(tripod, site, page, tmp_path):
    file = tmp_path / "night.html"
    file.write_text(tripod.run("batch", "night", "--format", "html").stdout)
    page.goto("about:blank")
    page.hosts.clear()
    page.goto(file.as_uri())
    expect(page.locator("h1:visible")).to_have_text("night")
    open_the_proof(page)
    source = page.locator("li.source:visible").first
    source.locator("summary").click()
    expect(source.locator(".code")).to_contain_text("This app is benign")  # The line after.
    page.locator(".matrix a:visible", has_text="T1624.001").click()
    expect(page.locator(".finding:target")).to_have_attribute("open", "")
    page.locator(".back:visible").click()
    expect(page.locator("h1:visible")).to_have_text("night")
    assert page.hosts <= {None}


def test_the_keyboard_reaches_the_line_and_the_theme_is_kept(site, page):
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Flashlight")
    page.wait_for_load_state()
    for key in ("j", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".marked:visible").first).to_be_visible()
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.keyboard.press("t")
    page.keyboard.press("/")
    page.keyboard.type("forwarder[.]invalid\n")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text("Night Sky")
    assert page.evaluate(background) != light


def test_the_queue_is_live_and_says_when_it_is_not(tripod, site, page, copies):
    page.get_by_role("link", name="Queue").click()
    expect(page.locator(".tiles .done dd")).to_have_text("2")
    tripod.run("submit", *copies(2))
    expect(page.locator(".tiles .done dd")).to_have_text("4")
    assert page.faults == []
    site.terminate()
    expect(page.locator("#stale")).to_be_visible()
    page.close()
    page.faults.clear()


def test_a_verdict_given_on_the_page_rules_the_digest_and_the_downloads(site, page):
    page.get_by_role("link", name="Night Sky").click()
    page.get_by_label("Add a").select_option("benign")
    page.get_by_label("Text, or").fill("Our own relay")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".verdict")).to_have_text("benign")
    expect(page.locator(".opinions")).to_contain_text("Tripod said suspicious")
    page.get_by_role("link", name="Digest").click()
    expect(page.locator(".tiles .benign dd")).to_have_text("1")
    with page.expect_download() as download:
        page.get_by_role("link", name="csv").click()
    assert download.value.suggested_filename == "night.csv"
    assert "Our own relay" in Path(download.value.path()).read_text()


def test_the_page_closes_a_task_and_takes_back_a_tag_and_a_verdict(tripod, site, page):
    sha256 = tripod.json("list", "app.forwarder")[0]["sample"]["sha256"]
    ruling = ("--verdict", "benign", "--reason", "Ours")
    tripod.run("note", sha256, "--task", "Ask Kim", "--tag", "relay", *ruling)
    page.goto(f"{site.url}/sample/{sha256}")
    for name in ("Done: Ask Kim", "Untag relay", "Withdraw"):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("button", name=name)).to_have_count(0)
    expect(page.locator(".verdict")).to_contain_text("suspicious")
    (record,) = tripod.json("note", sha256)
    assert (record["tasks"][0]["done"], record["tags"], "verdict" in record) == (True, [], False)


def test_a_report_leads_to_its_relatives_and_what_differs(tripod, site, page, build_app):
    parts = [f"a/{letter}" for letter in "abcdef"]
    first = build_app(sources("org.notes", "notes", parts, "io/kit/Tool"))
    second = build_app(sources("net.copy", "notes", parts, "b/c", permission="a.CAMERA"))
    report, _ = tripod.json("scan", first, second)
    page.goto(f"{site.url}/sample/{report['sample']['sha256']}")
    page.get_by_role("link", name="Relatives").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text("net.copy")
    page.get_by_role("link", name="What differs").click()
    expect(page.locator("tr", has_text="Permissions").locator(".gained")).to_have_text("a.CAMERA")


def test_a_wrong_address_gets_a_page_that_says_so(tripod, site, page):
    sample = f"/sample/{tripod.json('list')[0]['sample']['sha256']}"
    for path, status, words in [
        ("/sample/" + "0" * 64, 404, "holds no report"),
        (sample + "?format=pdf", 400, "No such format"),
        (sample + "/code?kind=method&subject=%ff&start=-1&at=x", 200, "no method is named"),
        ("/batch?name=%00", 404, "No digest"),
        ("/samples?since=never", 200, "notice failed"),
    ]:
        reply = page.request.get(site.url + path)
        assert (reply.status, words in reply.text()) == (status, True), path


def test_every_page_keeps_hostile_text_inert_and_fits(tripod, site, page, build_app, tmp_path):
    app = build_hostile(build_app, tmp_path)
    tripod.run("submit", "--batch", "<i>&a=\"'", "--wait", app)
    sha256 = tripod.json("scan", app)[0]["sample"]["sha256"]
    tripod.run("note", sha256, NAME.replace("\n", " "))
    file = tmp_path / "report.html"
    file.write_text(tripod.run("show", sha256, "--format", "html").stdout)
    code = f"/sample/{sha256}/code?kind="
    paths = ["/", "/batches", "/samples", "/queue", f"/sample/{sha256}"]
    paths += ['/samples?q="><img src=x onerror=window.pwned=1>']
    kinds = "classes", "manifest", "files", "frameworks", "strings", "leaks"
    paths += [code + kind for kind in kinds]
    paths += [code + kind + "&subject=a.Inbox" for kind in ("class_info", "method", "callees")]
    paths += [
        f"/sample/{tripod.json('list', 'app.forwarder')[0]['sample']['sha256']}/similar?to={sha256}"
    ]
    paths += [code + "search&subject=script", code + "file&subject=assets/page.html"]
    showing = 0
    for number, url in enumerate([site.url + path for path in paths] + [file.as_uri()]):
        assert page.goto(url).ok, url
        page.keyboard.press("e")
        assert page.evaluate("window.pwned") is None
        assert page.locator("body :is(img, script, iframe, i, [onload], [onerror])").count() == 0
        assert_no_controls(page.content())
        showing += "pwned" in page.content()
        for name, size in (("light", WIDE), ("dark", WIDE), ("narrow", NARROW)):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme="dark" if name == "dark" else "light")
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], url
            if folder := os.environ.get("TRIPOD_SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{number:02}-{name}.png", full_page=True)
    assert showing >= len(paths) - 1
