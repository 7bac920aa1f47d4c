"""Turns a converted document's cross-references and images into the links that Markdown would have."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from bankbook.markup.conversion.convert import Converted
from bankbook.markup.conversion.inlines import escaped
from bankbook.markup.conversion.references import CrossReference, Place, TargetType, label_key, link
from bankbook.model.catalog import grouped
from bankbook.model.formats import HTML, MARKDOWN, format_of, stem_of
from bankbook.sources.locator import local_path
from bankbook.text.printable import printable_name

_PAGE_NUMBER = re.compile(r"(?:/pages/|\bpageId=)(\d+)")


class CrossReferences:
    """Resolves references among a folder's documents.

    Antora and Sphinx also refer to other modules and projects, which can't be checked from here. Such a reference
    keeps its words and is not reported.
    """

    def __init__(self, documents: Mapping[Path, Converted], boundary: Path, *, keep_broken: bool) -> None:
        """With `keep_broken`, a link to a missing file stays a link, and so is reported like one in Markdown."""
        self._documents, self._boundary, self._keep_broken = documents, boundary, keep_broken
        self._by_label = grouped(documents, lambda path: documents[path].places)
        self._by_name = grouped(documents, lambda path: [path.name])
        self._by_page_name = grouped((one for one in documents if format_of(one.name) is HTML), _names_of_page)
        self.broken: list[tuple[Path, str]] = []  # the links that were not kept

    def markdown_of(self, path: Path) -> str:
        """A document's finished Markdown."""
        return self._documents[path].markdown(lambda reference: self._written(path, reference))

    def _written(self, origin: Path, reference: CrossReference) -> str:
        """The Markdown for one reference: a link, an image, or only its words."""
        if reference.kind is TargetType.LABEL:
            return self._to_label(origin, reference)
        name, _, fragment = reference.target.partition("#")
        if reference.kind is TargetType.PAGE and not name.endswith((origin.suffix, ".adoc", ".md")):
            name += origin.suffix
        target = next(filter(os.path.lexists, _with_twins(self._candidates(origin, reference.kind, name))), None)
        if target is None and reference.kind is TargetType.FILE and format_of(origin.name) is HTML:
            target = self._exported_page(name)
        if target and target in self._documents and reference.kind is not TargetType.IMAGE:
            other = self._documents[target]
            place = other.places.get(label_key(fragment), Place("", other.title))
            return _link(origin, target, reference.words or place.title or escaped(target.stem), place.anchor)
        is_image = reference.kind is TargetType.IMAGE
        words = reference.words or escaped(PurePosixPath(name.rpartition(":")[2]).stem)
        if target:
            return ("!" if is_image else "") + _link(origin, target, words, fragment)
        if ":" in name or (reference.kind is TargetType.PAGE and not self._is_local(origin, name)):
            return words
        if not self._keep_broken:
            self.broken.append((origin, name))
            return words
        return ("!" if is_image else "") + link(words, name)

    def _exported_page(self, address: str) -> Path | None:
        """The page that a link meant on the site that it was exported from, if only one has that name or number."""
        number = _PAGE_NUMBER.search(address)
        name = number[1] if number else stem_of(local_path(Path(), address).name)
        pages = self._by_page_name.get(name.lower(), [])
        return pages[0] if len(pages) == 1 else None

    def _to_label(self, origin: Path, reference: CrossReference) -> str:
        """The Markdown for a reference to a label. Only Sphinx's labels reach into other files."""
        key = label_key(reference.target)
        holders = self._by_label.get(key, []) if origin.suffix.lower() == ".rst" else []
        holders = [origin] if key in self._documents[origin].places else holders
        if len(holders) != 1:
            return reference.words or escaped(reference.target.lstrip("#"))
        place = self._documents[holders[0]].places[key]
        words = reference.words or place.title or escaped(reference.target)
        return words if holders == [origin] and not place.anchor else _link(origin, holders[0], words, place.anchor)

    def _candidates(self, origin: Path, kind: TargetType, name: str) -> Iterator[Path]:
        """Where the file may be, the likeliest first. The root of a Sphinx or Antora site is some folder above."""
        above = [folder for folder in origin.parents if folder.is_relative_to(self._boundary)]
        *module, name = name.split(":")
        name = name.rpartition("$")[2]
        family = "images" if kind is TargetType.IMAGE else "pages"
        if module:
            folders = [folder / module[0] / family for folder in above if len(module) == 1]
        else:
            image_folder = self._documents[origin].prepared.image_folder
            own = [local_path(origin.parent, image_folder)] if kind is TargetType.IMAGE else []
            near = above if name.startswith("/") else [origin.parent]
            folders = [*own, *near, *(folder.parent / family for folder in above if folder.name == "pages")]
        yield from (path for one in folders if (path := local_path(one, name)).is_relative_to(self._boundary))
        # Without a repository, the folder above the Source can't be looked at.
        namesakes = self._by_name.get(PurePosixPath(name).name, []) if kind is TargetType.PAGE and not module else []
        yield from (one for one in namesakes if one.as_posix().endswith(f"/{name.lstrip('/')}") and len(namesakes) == 1)

    def _is_local(self, origin: Path, name: str) -> bool:
        """Whether a missing page would be in a folder of these documents."""
        folders = {path.parent for path in self._documents}
        return any(path.parent in folders for path in self._candidates(origin, TargetType.PAGE, name))


def _names_of_page(path: Path) -> set[str]:
    """Confluence ends a file's name with the page's number."""
    stem = stem_of(path.name).lower()
    number = stem.rpartition("_")[2]
    return {stem, number if number.isdecimal() else stem} - {"index", "default"}


def _with_twins(paths: Iterable[Path]) -> Iterator[Path]:
    """Puts each path's Markdown namesake before it.

    A document that has been rewritten in Markdown is read from there.
    """
    for path in paths:
        if format_of(path.name) not in (None, MARKDOWN):
            yield path.with_suffix(".md")
        yield path


def _link(origin: Path, target: Path, words: str, anchor: str) -> str:
    path = "" if target == origin and anchor else Path(os.path.relpath(target, origin.parent)).as_posix()
    return link(words, quote(printable_name(path)) + (f"#{anchor}" if anchor else ""))
