"""Pages that share one rendering of the theme are the pages that it would give one by one."""

from urllib.parse import urljoin

import lxml.html
import pytest

from bankbook.outputs.portal import frames
from support.banks import configure, every_standing, id_of, write
from support.running import build, tree

SITE = {"site_name": "Ours & theirs", "site_url": "https://acme.example/bank/"}
RECORD_PAGE = f"records/{id_of('rule')}/"


@pytest.fixture
def framed(monkeypatch):
    """The address of each page that was given a shared frame."""
    addresses, around = [], frames.Frames.around

    def noting(self, html, page, context):
        addresses.append(page.url)
        return around(self, html, page, context)

    monkeypatch.setattr(frames.Frames, "around", noting)
    return addresses


def pages_with_whole_links(site):
    """A frame's links go by way of the site's root, where MkDocs would take the shortest way."""
    pages = {}
    for name, data in tree(site).items():
        if name.endswith("index.html"):
            page = lxml.html.fromstring(data)
            page.rewrite_links(lambda link, name=name: urljoin(SITE["site_url"] + name, link))
            pages[name] = [line for line in lxml.html.tostring(page).splitlines() if line]
    return pages


def test_they_equal_the_pages_of_a_site_with_a_hook(bank, framed):
    every_standing(bank)
    bank.add("odd", title="'Fish & <chips> {{ 1 }} \"café\"'")
    write("docs/about.md", "# About")
    configure(site=SITE)
    shared = pages_with_whole_links(build())
    assert {RECORD_PAGE, "repos/acme_orders/", "browse/decisions/"} <= set(framed)
    framed.clear()
    write("hook.py", "")
    configure(site=SITE | {"hooks": ["hook.py"]})
    assert pages_with_whole_links(build()) == shared
    assert framed == []


@pytest.mark.parametrize(
    ("overrides", "shown"),
    [
        ({"partials/footer.html": "<p>At {{ page.url }}</p>"}, f"At {RECORD_PAGE}"),
        (
            {"main.html": '{% extends "base.html" %}{% block announce %}{{ page and page.meta.title }}!{% endblock %}'},
            "Postgres only!",
        ),
        (
            {"partials/footer.html": '{% include "where.txt" %}', "where.txt": "In {{ page.url }}"},
            f"In {RECORD_PAGE}",
        ),
        ({"partials/footer.html": "<p>By {{ config.site_name }}</p>"}, "By Ours"),
    ],
)
def test_an_override_shows_what_is_true_of_each_page(bank, overrides, shown):
    every_standing(bank)
    for name, text in overrides.items():
        write(f"overrides/{name}", text)
    configure(site={"site_name": "Ours", "theme": {"name": "material", "custom_dir": "overrides"}})
    assert shown in (build() / RECORD_PAGE / "index.html").read_text(encoding="utf-8")
