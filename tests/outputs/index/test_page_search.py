import json
import subprocess
import sys
from pathlib import Path

import pytest

from bankbook.model.stored_clauses import clauses_from
from support.banks import configure, write
from support.running import build, query_ids, tree

PAGE = """# Café guide

First words.<!-- canary --> <script>canary()</script> <private>canary</private>

## Shown

Last words.
"""
EXCLUDED = """
A canary block.
{ data-search-exclude }

## Hidden { data-search-exclude }

canary

### Deeper

canary
"""


def indexed(site):
    """Each page's card and words, by its address."""
    folder = Path(site, "api", json.loads(Path(site, "api/pages.json").read_text())["build"])
    cards = json.loads((folder / "cards/0.json").read_text())
    bodies = (json.loads((folder / f"clauses/{place}.json").read_text()) for place in range(len(cards)))
    words = ([span.text for block in clauses_from(body) for span in block.spans] for body in bodies)
    return {card.pop("page"): card | {"words": texts} for card, texts in zip(cards, words, strict=True)}


@pytest.mark.parametrize("way", ["mkdocs", "zensical", "plugin"])
def test_only_the_published_words_of_hand_written_pages_are_indexed(bank, way):
    if way == "zensical":
        pytest.importorskip("zensical")
    bank.add("a")
    write("docs/index.md", "Welcome aboard.")
    write("docs/guide.md", PAGE if way == "zensical" else PAGE + EXCLUDED)  # Zensical drops the attribute
    write("docs/shy.md", "---\nsearch:\n  exclude: true\n---\n# Shy\n\ncanary")
    write("docs/draft.md", "# Draft\n\ncanary")
    write("docs/plain.html", "<p>canary</p>")
    write("docs/empty.html", "")
    extensions = ["attr_list", {"toc": {"permalink": True}}]
    configure(site={"docs_dir": "docs", "exclude_docs": "draft.md", "markdown_extensions": extensions})
    if way == "plugin":
        subprocess.run([sys.executable, "-m", "mkdocs", "build"], check=True, capture_output=True)
    else:
        build("--engine", way)
    assert indexed("site") == {
        "": {"title": "Home", "summary": "Welcome aboard.", "words": ["Welcome aboard."]},
        "guide/": {
            "title": "Café guide",
            "summary": "First words.",
            "words": ["First words.", "Shown", "Last words."],
        },
    }
    assert not [name for name, data in tree("site/api").items() if b"canary" in data]
    assert query_ids("--site", "site", "--text", "guide") == []


def test_a_blogs_posts_are_found_at_their_addresses_and_its_lists_are_not(bank):
    bank.add("a")
    write("docs/blog/index.md", "# Blog")
    write("docs/blog/posts/one.md", "---\ndate: 2026-01-02\n---\n# Launch\n\nWe launched.")
    write("mkdocs.yml", "site_name: Acme\ntheme: material\nplugins: [blog, bankbook]")
    assert list(indexed(build())) == ["blog/2026/01/02/launch/"]


def test_a_page_in_the_folder_that_the_theme_uses_too_is_found(bank):
    bank.add("a")
    write("docs/assets/laptops.md", "# Laptops")
    configure(site={"docs_dir": "docs"})
    assert list(indexed(build())) == ["assets/laptops/"]
