"""The finished site is searched for what was held back, whatever put it there."""

import html
import json
import subprocess
import sys
from pathlib import Path

import pytest

from bankbook.outputs import last_check
from support.banks import configure, id_of, write
from support.running import build, files_holding, run, tree

KEY = "Zq7hT2mK9x" + "W4bN6v"
SPAN = "Ana's team & the café close in **March**"
TITLE = "Sell the northern depot"


HOOK = """import shutil

def on_post_build(config):
    shutil.copytree("added", config.site_dir, dirs_exist_ok=True)
"""


@pytest.fixture(autouse=True)
def records(bank):
    span = f"<private>\nFirst line.\n{SPAN}\n東京倉庫を三月に閉鎖する\n</private>"
    bank.add("a", "Context", f"api_key={KEY}\n\n{span} <private>soon</private>")
    bank.add("held", "Context", title=TITLE)


def hook_writing(name, text):
    write(f"added/{name}", text)
    write("hook.py", HOOK)
    write("docs/index.md", "Welcome.")
    configure(site={"hooks": ["hook.py"]}, withhold=[id_of("held")])


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("x.js", f"log('{KEY}')", "a redacted credential, from _memory/context/a.md:10"),
        ("x.txt", SPAN, "the text of a private span, from _memory/context/a.md:12"),
        ("x.html", f"<p>{html.escape(SPAN).replace('**March**', '<b>March</b>')}</p>", "the text of a private span"),
        ("x.json", json.dumps({"text": f"One\n{SPAN}"}), "the text of a private span"),
        ("x.json", json.dumps(["来年、東京倉庫を三月に閉鎖する。"]), "the text of a private span"),
        ("x.html", f'<a title="{TITLE.upper()}">', "the title of a withheld Record, from _memory/context/held.md:5"),
        ("sell-the-northern-depot.txt", "", "the title of a withheld Record"),
        ("x.html", "<p><private>Unknown to any Source</private></p>", "a <private> tag"),
    ],
)
def test_a_leak_stops_the_build_and_names_the_file(name, text, said):
    hook_writing("harmless.txt", "soon")
    before = tree(build())
    hook_writing(name, text)
    output = run("build", code=1).output
    assert f"{name} holds {said}" in output
    assert KEY not in output and "café" not in output
    assert tree("site") == before


def test_among_many_secrets(bank):
    bank.add(
        "b", "Context", "".join(f"<private>Plan number{number} for the harbour</private>\n\n" for number in range(40))
    )
    hook_writing("x.json", json.dumps("One\nPlan number17 for the harbour"))
    assert "x.json holds the text of a private span, from _memory/context/b.md:44" in run("build", code=1).stderr


@pytest.mark.parametrize("labelled", ["_memory/context/a.md", "pages/setup.md"])
def test_a_credential_is_redacted_wherever_it_is_repeated_bare(bank, labelled):
    bank.add("a", "Context", f"api_key={KEY}" if "_memory" in labelled else "Nothing.")
    write("pages/setup.md", f"# Setup\n\n{'api_key=' if 'pages' in labelled else 'Type '}{KEY}\n")
    bank.add("b", "Context", f"Log in with {KEY}.\n\n```\nvalue: {KEY}\n```", title=f"About {KEY}")
    configure(site={"docs_dir": "pages"})
    said = run("build").stderr
    assert files_holding(KEY, "site") == [] and KEY not in said
    for place in ("b.md:5", "b.md:10"):
        assert f"{place}: warning credential: it repeats the credential in {labelled}" in said
    assert "pages/setup.md:3: warning credential" in said
    assert "Log in with [redacted]" in Path("site/digest/digest.txt").read_text()


def test_the_cache_does_not_hide_the_repeat_of_a_later_credential(bank):
    bank.add("a", "Context", f"api_key={KEY[::-1]}")
    bank.add("b", "Context", f"Log in with {KEY}.")
    assert "warning credential: it repeats" not in run("build").stderr
    bank.add("c", "Context", f"api_key={KEY}")
    assert "repeats the credential in _memory/context/c.md" in run("build").stderr
    assert files_holding(KEY, "site") == []


@pytest.mark.parametrize("title", [TITLE, "Exceptions register", "Health", "Content", "About our fleet"])
def test_words_that_are_published_in_their_own_right(bank, title):
    bank.add("held", "Context", title=title)
    bank.add("b", "Context", f"We will not {TITLE.lower()}.\n\n{SPAN}\n\npostgres://app:postgres@db runs postgres.")
    bank.add("c", "Context", "<private>Applies to: service:orders</private>", applies_to="[service:orders]")
    write("docs/about.md", "# About our fleet")
    configure(withhold=[id_of("held")])
    assert files_holding("northern depot", build())


def test_mkdocs_fails_too_and_takes_the_file_away():
    hook_writing("x.txt", TITLE)
    done = subprocess.run([sys.executable, "-m", "mkdocs", "build"], capture_output=True, text=True)
    assert done.returncode == 1 and "x.txt holds the title" in done.stderr
    assert not Path("site/x.txt").exists()


def test_a_phrase_from_bankbooks_own_docstrings_excuses_nothing(bank):
    title = last_check.__doc__.partition(",")[0]
    bank.add("secret", title=title)
    configure(site={"copyright": title}, withhold=[id_of("secret")])
    assert "the title of a withheld Record" in run("build", code=1).stderr
