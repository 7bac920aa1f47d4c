"""The hand-written pages' place in the navigation and the header. Only what is published is named there."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from bankbook.markup import frontmatter
from bankbook.markup.outline import parse_body
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.outputs.portal.nav_targets import NavTargets, name_of
from bankbook.outputs.portal.own_files import is_page
from bankbook.outputs.portal.own_pages import HOME


def navigation(targets: NavTargets) -> list[Any]:
    """The site's own `nav`, or else its pages by folder. The home page is left out."""
    project, own = targets.project, targets.own

    def published(target: str) -> str | None:
        if name_of(target) == HOME or not targets.is_published(target):
            return None
        return targets.links.page_of(targets.folder, target) or target

    def scrubbed(title: str) -> str:
        result = scrub(title, is_record=True)
        own.report.add(result, project.config_file or project.root)
        return result.text.strip()

    def kept(entry: Any) -> Any:
        if isinstance(entry, list):
            return [one for one in map(kept, entry) if one]
        if isinstance(entry, dict):
            inner = {title: kept(value) for title, value in entry.items()}
            return {scrubbed(str(title)): value for title, value in inner.items() if value}
        return published(entry) if isinstance(entry, str) else entry

    if isinstance(project.mkdocs.get("nav"), list):
        return list(kept(project.mkdocs["nav"]))
    folders: dict[str, list[str]] = {}
    for name in sorted((name for name in own.files if is_page(name) and published(name)), key=page_path):
        folders.setdefault(name.partition("/")[0], []).append(name)
    nav: list[Any] = []
    for top, names in folders.items():
        is_folder = "/" in names[0]
        nav.append({top.replace("-", " ").capitalize(): names} if is_folder else names[0])
    return nav


def header_links(nav: list[Any], files: dict[str, bytes]) -> Iterator[tuple[str, str]]:
    """The title and the path of a link for each top entry of the navigation."""
    for entry in nav:
        if target := next(filter(None, targets_in(entry)), None):
            title = str(next(iter(entry))) if isinstance(entry, dict) else _title(target, files.get(target, b""))
            is_a_page = is_page(target) and (target in files or target.endswith("/index.md"))
            yield title, page_path(target) if is_a_page else target


def page_path(name: str) -> str:
    """Where in the site the engine puts a page."""
    return re.sub(r"(?:^|(?<=/))(?:index|README)/$", "", name.rpartition(".")[0] + "/")


def targets_in(entry: Any) -> Iterator[str]:
    """Each file or address that an entry of the navigation names, at any depth."""
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict):
        yield from targets_in(list(entry.values()))
    elif isinstance(entry, list):
        for inner in entry:
            yield from targets_in(inner)


def _title(name: str, data: bytes) -> str:
    split = frontmatter.split(data.decode() if is_page(name) else "")
    for field in frontmatter.parse_fields(split.header or "", 1).fields:
        if field.key == "title":
            return field.text
    headings = parse_body(split.body[:500]).headings
    return headings[0] if headings else PurePosixPath(name).stem.replace("-", " ").capitalize()
