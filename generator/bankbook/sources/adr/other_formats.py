"""Converts a folder's AsciiDoc, reStructuredText and Word files, so that they can be read as Markdown."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bankbook.markup.conversion.convert import READERS, Converted, convert
from bankbook.markup.conversion.prepared import ConversionError, Prepared
from bankbook.markup.conversion.word_package import open_word_file
from bankbook.markup.conversion.word_text import text_of
from bankbook.model.source import WORD_SUFFIX
from bankbook.sources.adr.adr_file import AdrFile, Original
from bankbook.sources.adr.cross_references import CrossReferences
from bankbook.system.files import shown
from bankbook.system.pandoc import HOW_TO_INSTALL, Pandoc, PandocError
from bankbook.system.workers import Workers
from bankbook.text.words import counted, first_few

_MOST_NAMED = 10


@dataclass
class Conversions:
    """What became of each file."""

    files: dict[Path, AdrFile] = field(default_factory=dict)  # as Markdown
    failures: dict[Path, str] = field(default_factory=dict)  # with the reason
    need_pandoc: list[Path] = field(default_factory=list)
    pandoc_message: str = ""
    unread: dict[Path, bytes] = field(default_factory=dict)  # the words of those that failed or need pandoc
    notes: list[tuple[Path, str]] = field(default_factory=list)


def convert_all(
    files: Mapping[Path, AdrFile], boundary: Path, workers: Workers, *, keep_broken_links: bool
) -> Conversions:
    """Converts the files on all cores, and resolves their references to each other."""
    pandoc, result = workers.unless_done("pandoc", shutil.which("pandoc"), Pandoc), Conversions()
    readable = {path: file for path, file in files.items() if pandoc.reads(READERS[path.suffix.lower()])}
    result.need_pandoc = [path for path in files if path not in readable]
    result.pandoc_message = _pandoc_message(result.need_pandoc, pandoc.version)
    contents = [(path.suffix.lower(), file.data) for path, file in readable.items()]
    group = f"pandoc {pandoc.version} for {next((file.source for file in files.values()), '')}"
    outcomes = dict(zip(readable, workers.map_in_threads(partial(_convert, pandoc), contents, group), strict=True))
    result.failures = {path: outcome for path, outcome in outcomes.items() if isinstance(outcome, str)}
    documents = {path: outcome for path, outcome in outcomes.items() if isinstance(outcome, Converted)}
    result.unread = {path: _words_in(path, file.data) for path, file in files.items() if path not in documents}
    references = CrossReferences(documents, boundary, keep_broken=keep_broken_links)
    for path, document in documents.items():
        markdown = references.markdown_of(path)
        result.files[path] = files[path]._replace(data=markdown.encode(), original=_original(path, document.prepared))
        if pictures := document.prepared.pictures:
            result.notes.append(
                (path, f"left out {counted(pictures, 'picture')}; those in a Word file are never published.")
            )
    result.notes += [(path, f"there is no file {name}, so it is not linked.") for path, name in references.broken]
    return result


def _convert(pandoc: Pandoc, item: tuple[str, bytes]) -> Converted | str:
    """Gives the document, or the reason why there is none. One file must not stop a folder from building."""
    suffix, data = item
    try:
        return convert(data, suffix, pandoc.tree_of)
    except (ConversionError, PandocError) as cause:
        return str(cause)
    except Exception as failure:  # its own message may quote private text
        return f"Bankbook failed to convert it ({type(failure).__name__}); report this as a fault in Bankbook"


def _original(path: Path, prepared: Prepared) -> Original:
    return Original(
        text=prepared.text,
        has_lines=path.suffix.lower() != WORD_SUFFIX,
        problems=tuple(prepared.problems),
        secrets=tuple(prepared.secrets),
        unpublished="\n\n".join(prepared.unpublished),
        margins=tuple(prepared.margins),
        pending=tuple(prepared.pending),
        lacks_part_of_header=prepared.lacks_part_of_header,
    )


def _words_in(path: Path, data: bytes) -> bytes:
    """The text of a file that wasn't converted, in which to look for what it may supersede."""
    if path.suffix.lower() == WORD_SUFFIX:
        with suppress(ConversionError):
            return text_of(open_word_file(data).parts["document"]).encode()
    return data


def _pandoc_message(paths: list[Path], version: str) -> str:
    names = first_few(map(shown, paths), _MOST_NAMED)
    cause = f"pandoc {version} is too old" if version else "pandoc is not installed"
    return f"{cause}, so {counted(len(paths), 'file')} can't be read ({names}); {HOW_TO_INSTALL}"
