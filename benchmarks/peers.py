"""Other site generators, set up to build a Bank's Markdown files as they are."""

import importlib.util
import shutil
import sys
from pathlib import Path

# Material's default navigation lists every page on every page, which would make it far slower.
MATERIAL_SETTINGS = """site_name: Peer
theme: {name: material}
nav: [index.md]
not_in_nav: "*"
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""
MATERIAL = [sys.executable, "-m", "mkdocs", "build", "-q"]
HUGO_SETTINGS = 'disableKinds = ["taxonomy", "term", "rss", "section"]\npublishDir = "site"\n'
HUGO_LAYOUT = "<!doctype html><title>{{ .Title }}</title>{{ .Content }}"


def peers_of(bank):
    """The command and the folder of each generator that is installed, by its name."""
    peers = {"Material": (MATERIAL, material_folder(bank / "_memory", f"{bank}-material"))}
    if importlib.util.find_spec("zensical"):
        peers["Zensical"] = (
            [sys.executable, "-m", "zensical", "build"],
            material_folder(bank / "_memory", f"{bank}-zensical"),
        )
    if shutil.which("hugo"):
        peers["Hugo"] = ["hugo", "--quiet"], hugo_folder(bank)
    return peers


def material_folder(documents, name):
    folder = Path(name)
    shutil.copytree(documents, folder / "docs", ignore=shutil.ignore_patterns(".git", "index.md", "README.md"))
    (folder / "docs/index.md").write_text("# Home")
    (folder / "mkdocs.yml").write_text(MATERIAL_SETTINGS)
    return folder


def hugo_folder(bank):
    """It has no theme and no search."""
    folder = Path(f"{bank}-hugo")
    shutil.copytree(bank / "_memory", folder / "content")
    for file in (folder / "content").rglob("*.md"):  # real prose may show a shortcode, which Hugo would try to run
        file.write_bytes(file.read_bytes().replace(b"{{<", b"{ {<").replace(b"{{%", b"{ {%"))
    (folder / "hugo.toml").write_text(HUGO_SETTINGS)
    (folder / "layouts/_default").mkdir(parents=True)
    for layout in ("single.html", "list.html"):
        (folder / "layouts/_default" / layout).write_text(HUGO_LAYOUT)
    return folder
