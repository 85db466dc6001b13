"""The manual's links lead somewhere, and each of its pictures is shown."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("bench/*.md")])


def links(page):
    found = re.findall(r"\]\(([^)\s]+)\)", page.read_text())
    for target, _, anchor in (link.partition("#") for link in found if "://" not in link):
        yield (page.parent / target).resolve() if target else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_has_its_file_and_heading(page):
    dead = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert dead == []


def test_every_picture_is_shown():
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set((ROOT / "docs/images").resolve().iterdir()) - shown == set()
