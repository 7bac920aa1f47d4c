"""Decides from their names alone which of a folder's files are opened."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bankbook.model.formats import FORMATS, HTML, MARKDOWN, DocumentFormat, format_of, stem_of
from bankbook.settings.schema import SourceSettings
from bankbook.settings.source_specs import BANK_FILE
from bankbook.sources.adr.header.fields import naming
from bankbook.sources.memory.systems import NOTE_MARKS
from bankbook.sources.register.kind import is_a_markdown_register
from bankbook.text.words import fold, words_only

EXCLUDED = "excluded by the settings"
OWN_SOURCE = "a Source of its own"
NOT_A_DOCUMENT = "not a document"
# People keep policies in these, and Bankbook has no reader for them.
_OTHER_DOCUMENTS = (".doc", ".docm", ".odt", ".rtf", ".pages", ".gdoc", ".mht", ".mhtml", ".tex", ".org", ".txt")
# The files of tools, a site generator's own pages, and the partial ones that its pages include. ~$ is Word's lock.
_TOOLS_OWN = (
    *("~$*", "requirements*.txt", "constraints.txt", "robots.txt", "cmakelists.txt"),
    *("404.html", "search.html", "genindex.html", "py-modindex.html", "print.html", "_*.erb", "_*.mdx"),
)
# HTML in these is a site's theme, or a part of a page that a browser saved.
_PAGE_PARTS = ("*layouts", "_includes", "partials", "overrides", "theme", "themes", "_templates", "*_files", "*.fld")
# Confluence exports every version of every attachment, by its page's number and its own.
_EXPORTED_ATTACHMENT = re.compile(r"(?:^|/)attachments/\d+/\d+\.\w+$")
# A numbered file in one of these may be an ADR that supersedes another.
_MAY_HOLD_AN_ADR = (".adoc", ".asciidoc", ".rst", ".txt", ".org", ".docx", ".pdf", "")


class Skip(NamedTuple):
    """Why a file is not opened."""

    reason: str
    is_missed: bool = False  # a document that someone may expect to be read. The reason then ends with the fix
    twin: Path | None = None  # the file that is read in its place


def is_switched_on(document_format: DocumentFormat | None, settings: SourceSettings) -> bool:
    """Whether a Source reads files of this format."""
    if document_format is None:
        return False
    return not document_format.setting or bool(getattr(settings, document_format.setting))


def may_be_an_adr(name: str) -> bool:
    """Whether a file that is not read has the name of an ADR, and so may supersede one."""
    is_text = PurePosixPath(name).suffix.lower() in _MAY_HOLD_AN_ADR
    return is_text and bool(naming.split_number(name).number)


def may_open(name: str, settings: SourceSettings) -> bool:
    """Whether reading a folder could open a file of this name."""
    return is_switched_on(format_of(name), settings) or name in (BANK_FILE, *NOTE_MARKS) or may_be_an_adr(name)


class FolderListing:
    """The files of one folder of documents."""

    def __init__(self, paths: Collection[Path], settings: SourceSettings, other_sources: Collection[Path]) -> None:
        self._settings = settings
        self._other_sources = other_sources
        self._paths = paths

    def why_not_opened(self, path: Path, name: str, *, despite_its_name: bool) -> Skip | None:
        """`name` is the file's path within the folder. `despite_its_name` opens a README or a template too."""
        document_format = format_of(path.name)
        if self._is_excluded(name):
            return Skip(EXCLUDED)
        if path in self._other_sources:
            return Skip(OWN_SOURCE)
        if not _is_a_document(name, document_format):
            return Skip(NOT_A_DOCUMENT)
        twin = self.twin_of(path)
        if twin and name not in self._settings.files and not self._is_compared(name, twin):
            return Skip(another_form_of(twin), twin=twin)
        if not despite_its_name and (reason := naming.why_not_a_record(name)):
            return Skip(reason)
        if document_format is MARKDOWN and is_a_markdown_register(path):  # its private columns would be published
            return Skip("a register of Exceptions; to have it read, list it under `sources`", is_missed=True)
        if document_format is None:
            fix = "save it as .docx and give its Source `word_files: true`"
            return Skip(f"a {path.suffix.lower()} file; to have it read, {fix}", is_missed=True)
        if not is_switched_on(document_format, self._settings):
            fix = f"give its Source `{document_format.setting}: true`"
            return Skip(f"in {document_format.name}; to have it read, {fix}", is_missed=True)
        return None

    @cached_property
    def _by_name(self) -> dict[tuple[Path, str], list[Path]]:
        by_name: dict[tuple[Path, str], list[Path]] = {}
        for path in self._paths:
            if is_switched_on(format_of(path.name), self._settings):
                by_name.setdefault(_name_without_format(path), []).append(path)
        return by_name

    def _is_excluded(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._settings.exclude)

    def _is_compared(self, name: str, twin: Path) -> bool:
        """Whether a policy's copy is opened, since it may bear a marking or a notice that its original lacks."""
        if self._is_excluded(str(PurePosixPath(name).with_name(twin.name))):
            return False  # or it would be published in the original's place
        return bool(self._settings.type) and is_switched_on(format_of(name), self._settings)

    def twin_of(self, path: Path) -> Path | None:
        """The file of the same name that is read instead, because its format is read better."""
        if format_of(path.name) is MARKDOWN:
            return None
        best = min(self._by_name.get(_name_without_format(path), ()), key=rank_of, default=None)
        is_read = is_switched_on(format_of(path.name), self._settings)
        if best is None or (is_read and rank_of(best) == rank_of(path)):
            return None
        return best


def another_form_of(twin: Path) -> str:
    """The reason for skipping a file in favour of another of the same name."""
    return f"another form of the {twin.suffix} file of the same name"


def rank_of(path: Path) -> int:
    """The place of a document's format in the order of preference."""
    return FORMATS.index(format_of(path.name))


def _name_without_format(path: Path) -> tuple[Path, str]:
    """The same for `password-policy.md` and `Password Policy.pdf`."""
    return path.parent, words_only(fold(stem_of(path.name))) or path.stem


@lru_cache(maxsize=20_000)  # history asks about the same names at every commit
def _is_a_document(name: str, document_format: DocumentFormat | None) -> bool:
    *folders, file = name.lower().split("/")
    if any(fnmatchcase(file, pattern) for pattern in _TOOLS_OWN):
        return False
    if _EXPORTED_ATTACHMENT.search(name):
        return False
    if document_format is HTML:
        return not any(fnmatchcase(folder, pattern) for folder in folders for pattern in _PAGE_PARTS)
    return document_format is not None or file.endswith(_OTHER_DOCUMENTS)
