"""The last check of a finished site, before it is published."""

import ast
import importlib.util
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path

from bankbook.model.edition import Edition, Site
from bankbook.model.finding import BankbookError
from bankbook.model.memory import Memory
from bankbook.model.record import Record
from bankbook.model.secret import Secret
from bankbook.model.source import Source
from bankbook.outputs.digest.entries import entry
from bankbook.outputs.digest.parts import list_parts
from bankbook.outputs.leaks import Leak, find_leaks
from bankbook.outputs.portal.own_pages import OwnPages
from bankbook.system.workers import Workers

_MOST_NAMED = 10
# The packages whose own sentences, labels and keys are in every site.
_WRITING_PACKAGES = ("corpus", "model", "outputs")


class LeakError(BankbookError):
    """The finished site holds text that is held back, in `files`."""

    def __init__(self, leaks: list[Leak]) -> None:
        lines = ["the site holds text that is held back, so it was not published:", *map(str, leaks[:_MOST_NAMED])]
        if len(leaks) > _MOST_NAMED:
            lines.append(f"and {len(leaks) - _MOST_NAMED:,} more")
        advice = "Take that text out of the Record, page, setting, override or plugin that puts it there"
        super().__init__("\n  ".join(lines) + f"\n{advice}")
        self.files = {leak.file for leak in leaks}


def check_site(site: Path, secrets: Sequence[Secret], edition: Edition, own: OwnPages, workers: Workers) -> None:
    """Raises LeakError if the site holds any of `secrets`, or anything that was taken out of its own pages."""
    if leaks := find_leaks(site, [*secrets, *own.report.secrets], lambda: _own_wording(edition, own), workers):
        raise LeakError(leaks)


def _own_wording(edition: Edition, own: OwnPages) -> Iterator[str]:
    """All the text that is published in its own right."""
    catalog = edition.catalog
    for items in ([edition.site], catalog.sources.values(), catalog.records, catalog.memories):
        yield from (value for item in items for value in _values_of(item))
    for framework in catalog.frameworks:  # a Control is often called as a policy is, which may be withheld
        yield from (framework.name, *framework.titles.values())
    for blocks in edition.clauses.values():
        yield " ".join(block.text for block in blocks)
        yield from (span.href for block in blocks for span in block.spans if span.href)
    for record in catalog.records:  # labels beside their values, as in "Applies to: org-wide"
        written = entry(record, edition)
        yield from (*(block.text for block in (*written.head, *written.exceptions)), f"Summary: {record.summary}")
    for part in list_parts(edition):
        yield part.heading.text
        yield from (fragment.text for fragment in part.content)
    yield from own.wording
    yield from _built_in_wording()


def _values_of(item: Site | Source | Record | Memory) -> Iterator[str]:
    return (str(getattr(item, field.name)) for field in fields(item))


def _built_in_wording() -> Iterator[str]:
    """The sentences, labels and keys that Bankbook and the theme put into every site."""
    for file in (file for package in _WRITING_PACKAGES for file in (Path(__file__).parents[1] / package).rglob("*")):
        if file.suffix == ".py":
            yield from _strings_in(file)
        elif file.suffix in (".html", ".js", ".xml"):
            yield file.read_text(encoding="utf-8")
    material = importlib.util.find_spec("material")
    for folder in (material and material.submodule_search_locations) or ():
        for file in Path(folder, "templates").rglob("*.html"):
            if file.parent.name != "languages" or file.stem == "en":
                yield file.read_text(encoding="utf-8")


@cache  # parsing every module takes longer than the rest of a small site's rebuild
def _strings_in(module: Path) -> list[str]:
    """A module's strings and names. Its comments and docstrings are never published, so they excuse nothing."""
    nodes = list(ast.walk(ast.parse(module.read_bytes())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    names = [node.id for node in nodes if isinstance(node, ast.Name)]  # a field's name may be a key in the index
    return list(dict.fromkeys(strings + names))
