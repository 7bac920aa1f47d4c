"""Pages that share one rendering of the theme are the pages that it would give one by one."""

import gzip
from urllib.parse import urljoin

import lxml.etree
import lxml.html
import pytest

from bankbook.outputs.portal.frames import SHARED_PREFIX, is_same_on_every_page
from support.banks import configure, every_standing, id_of, write
from support.running import build, files_holding, needs_engine, tree

SITE = {"site_name": "Ours & theirs", "site_url": "https://acme.example/bank/"}
WITH_OVERRIDES = {"theme": {"name": "material", "custom_dir": "overrides"}}
RECORD_PAGE = f"records/{id_of('rule')}/"


@pytest.fixture(params=["mkdocs", "zensical"])
def engine(request):
    needs_engine(request.param)
    return request.param


def pages_with_whole_links(site):
    """A frame's links go by way of the site's root, where MkDocs would take the shortest way."""
    pages = {}
    for name, data in tree(site).items():
        if name.endswith("index.html"):
            page = lxml.html.fromstring(data)
            page.rewrite_links(lambda link, name=name: urljoin(SITE["site_url"] + name, link))
            pages[name] = [line for line in lxml.html.tostring(page).splitlines() if line]
    return pages


def sitemap_of(site):
    return sorted(lxml.etree.parse(site / "sitemap.xml").xpath("//*[local-name()='loc']/text()"))


def test_they_equal_the_pages_of_a_site_with_a_hook(bank, engine):
    every_standing(bank)
    bank.add("odd", title="'Fish & <chips> {{ 1 }} \"café\"'", owners="[team:café]")
    write("docs/index.md", "```\nfirst\n\n    <indented>\n```")
    write("docs/about.md", f"# About\n\n[Rule]({RECORD_PAGE}index.md#why), [list](browse/index.md), [feed](feed.xml)")
    settings = SITE | {"nav": ["about.md", {"Register": "exceptions/index.md"}], "validation": {"anchors": "warn"}}
    configure(site=settings)
    site = build("--strict", "--engine", engine)
    shared = pages_with_whole_links(site)
    addresses = sorted(SITE["site_url"] + name.removesuffix("index.html") for name in shared)
    assert sitemap_of(site) == addresses
    if engine == "mkdocs":
        assert gzip.decompress((site / "sitemap.xml.gz").read_bytes()) == (site / "sitemap.xml").read_bytes()
    assert files_holding(SHARED_PREFIX, site) == []
    record = lxml.html.parse(site / RECORD_PAGE / "index.html")
    assert record.xpath("//link[@rel='canonical']/@href") == [SITE["site_url"] + RECORD_PAGE]
    assert record.findtext("head/title") == "Postgres only - Ours & theirs"
    about = lxml.html.parse(site / "about/index.html")
    assert about.xpath("//article//p/a/@href") == [f"../{RECORD_PAGE}#why", "../browse/", "../feed.xml"]
    assert "first\n\n    <indented>" in lxml.html.parse(site / "index.html").getroot().text_content()

    write("hook.py", "")
    configure(site=settings | {"hooks": ["hook.py"]})
    assert pages_with_whole_links(build("--strict", "--engine", engine)) == shared
    assert sitemap_of(site) == addresses


def test_a_hook_gets_each_page_whole(bank):
    bank.add("a", "Context", "Plain words")
    write("hook.py", "def on_post_page(output, **_):\n    return output.replace('Plain words', 'Hooked words')")
    configure(site={"hooks": ["hook.py"]})
    assert "Hooked words" in (build() / f"records/{id_of('a')}/index.html").read_text(encoding="utf-8")


def test_an_override_shows_what_is_true_of_each_page(bank, engine):
    bank.add("rule", "PolicyRule", title="Postgres only")
    write("overrides/partials/footer.html", '{% include "where.txt" %}')
    where = "{% if page.meta %}{{ page.meta.title | upper }} at {{ page.url }}{% endif %}"
    write("overrides/where.txt", where)
    configure(site=WITH_OVERRIDES)
    page = build("--engine", engine) / RECORD_PAGE / "index.html"
    assert f"POSTGRES ONLY at {RECORD_PAGE}" in page.read_text(encoding="utf-8")


def test_an_override_of_the_sitemap_is_given_every_page(bank):
    bank.add("rule", "PolicyRule")
    write("overrides/sitemap.xml", "{% for file in pages %}[{{ file.url }}]{% endfor %}")
    configure(site=WITH_OVERRIDES)
    assert f"[{RECORD_PAGE}]" in (build() / "sitemap.xml").read_text(encoding="utf-8")


def test_an_override_of_the_frames_is_on_every_page(bank, engine):
    bank.add("rule", "PolicyRule")
    write("overrides/partials/footer.html", "<a href='{{ 'about/' | url }}'>By {{ config.site_name }}</a>")
    configure(site=WITH_OVERRIDES | {"site_name": "Ours", "exclude_docs": "*.md"})
    page = build("--engine", engine) / RECORD_PAGE / "index.html"
    assert "<a href='../../about/'>By Ours</a>" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("template", "is_same"),
    [
        ("<p>This page may include {{ config.site_name }}</p>", True),
        ('{% extends "base.html" %}{% block scripts %}{{ super() }}{{ "a.js" | script_tag }}{% endblock %}', True),
        ("{% for page in config.extra.social %}{{ page.link }}{% endfor %}", True),
        ("{{ page.url }}", False),
        ("{{ pages | length }}", False),
        ('{% extends "blog.html" %}', False),
        ("{% include config.extra.footer %}", False),
        ("{{ config.site_name | of_another_engine }}", False),
        ("{% if %}", False),
    ],
)
def test_which_overrides_can_share_frames(template, is_same):
    assert is_same_on_every_page(template.encode()) == is_same
