"""The manual's links, and the pages that the source names, must lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
SOURCES = ["benchmarks", "configs", "deploy", "libs", "proto", "services", "tests"]


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """Those that GitHub gives to the headings below the title."""
    headings = re.findall(r"^##+ (.*)", prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    return re.findall(r"\]\((?!https://)([^)]+)\)", prose(page))


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchors(target).count(anchor) == 1)


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *MANUAL], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(link, page)] == []


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_a_page_is_in_the_readme_and_lists_its_sections(page):
    assert f"docs/{page.name}" in links(ROOT / "README.md")
    contents = re.findall(r"\]\(#([^)]+)\)", prose(page).partition("\n## ")[0])
    assert set(anchors(page)) <= set(contents)


def test_pages_named_in_the_source_exist():
    files = [file for folder in SOURCES for file in (ROOT / folder).rglob("*") if file.is_file()]
    named = {
        (file.relative_to(ROOT), link.decode())
        for file in files
        if "__pycache__" not in file.parts
        for link in re.findall(rb"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", file.read_bytes())
    }
    assert named
    assert {pair for pair in named if not leads_somewhere(pair[1], ROOT / "README.md")} == set()
