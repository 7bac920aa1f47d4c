"""Converts a folder's files in other formats, so that they can be read as Markdown."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bankbook.markup.conversion.convert import READERS, Converted, convert, convert_tree
from bankbook.markup.conversion.prepared import ConversionError
from bankbook.markup.conversion.word_package import open_word_file, text_of
from bankbook.markup.scrubbing.scrub import may_hold_secrets
from bankbook.model.formats import FORMATS, HTML, PDF, WORD, format_of
from bankbook.sources.adr.adr_file import AdrFile
from bankbook.sources.adr.cross_references import CrossReferences
from bankbook.system import pandoc
from bankbook.system.files import shown
from bankbook.system.pandoc import HOW_TO_INSTALL, PandocError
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


class _Input(NamedTuple):
    """All that converting one file depends on."""

    suffix: str
    data: bytes
    pandoc_version: str


class _Outcome(NamedTuple):
    converted: Converted | None
    failure: str = ""  # why there is none


def convert_all(
    files: Mapping[Path, AdrFile], boundary: Path, workers: Workers, *, keep_broken_links: bool
) -> Conversions:
    """Converts the files on all cores, and resolves their references to each other."""
    version = ""
    for_pandoc = [path for path in files if path.suffix.lower() in READERS]
    if for_pandoc:
        version = workers.memoize_last("pandoc", shutil.which("pandoc"), pandoc.installed_version)
    result = Conversions()
    result.need_pandoc = [path for path in for_pandoc if not pandoc.can_read(version, READERS[path.suffix.lower()])]
    result.pandoc_message = _pandoc_message(result.need_pandoc, version)
    documents = {}
    readable = {path: file for path, file in files.items() if path not in result.need_pandoc}
    for path, (converted, failure) in sorted(_outcomes(readable, version, workers)):
        if converted:
            documents[path] = converted
        else:
            result.failures[path] = failure
    result.unread = {path: _words_in(path, file.data) for path, file in files.items() if path not in documents}
    references = CrossReferences(documents, boundary, keep_broken=keep_broken_links)
    for path, document in documents.items():
        markdown = references.markdown_of(path)
        result.files[path] = files[path]._replace(data=markdown.encode(), original=document.prepared)
        if document.prepared.pictures:
            pictures = counted(document.prepared.pictures, "picture")
            result.notes.append((path, f"left out {pictures}; those inside a document are never published."))
    result.notes += [(path, f"there is no file {name}, so it is not linked.") for path, name in references.broken]
    return result


def _outcomes(files: Mapping[Path, AdrFile], version: str, workers: Workers) -> Iterator[tuple[Path, _Outcome]]:
    """Converts the files of each format together. A reader that runs inside Python may crash or hang."""
    for kind in FORMATS:
        paths = [path for path in files if format_of(path.name) is kind]
        used_version = version if kind.needs_pandoc else ""
        originals = [_Input(path.suffix.lower(), files[path].data, used_version) for path in paths]
        outcomes = workers.cached_map(
            _convert,
            originals,
            may_store=_may_be_cached,
            in_threads=kind.needs_pandoc,
            if_stopped=None if kind.needs_pandoc else partial(_Outcome, None),
        )
        yield from zip(paths, outcomes, strict=True)


def _converted(original: _Input) -> Converted:
    if original.data.startswith(b"version https://git-lfs"):
        raise ConversionError("it is only a pointer to a file in Git LFS; check that file out")
    if original.suffix in PDF.suffixes:
        from bankbook.markup.conversion.pdf.reader import read_pdf

        return convert_tree(*read_pdf(original.data))
    if original.suffix in HTML.suffixes:
        from bankbook.markup.conversion.web.reader import read_html

        return convert_tree(*read_html(original.data))
    return convert(original.data, original.suffix, pandoc.tree_of)


def _convert(original: _Input) -> _Outcome:
    """Converts one file. It never raises, since one file must not stop a folder from building."""
    try:
        converted = _converted(original)
    except (ConversionError, PandocError) as cause:
        return _Outcome(None, str(cause))
    except Exception as failure:  # its own message may quote private text
        reason = f"Bankbook failed to convert it ({type(failure).__name__}); report this as a fault in Bankbook"
        return _Outcome(None, reason)
    converted.prepared.data = b""  # only pandoc needed it
    return _Outcome(converted)


def _may_be_cached(outcome: _Outcome) -> bool:
    """Whether a conversion worked, and holds nothing private even in the text that it left out."""
    if outcome.converted is None:
        return False
    prepared = outcome.converted.prepared
    unscrubbed = "\n".join([prepared.text, *prepared.unpublished, *prepared.margins, *prepared.pending])
    return not (prepared.secrets or may_hold_secrets(unscrubbed))


def _words_in(path: Path, data: bytes) -> bytes:
    """The text of a file that wasn't converted, in which to look for what it may supersede."""
    if format_of(path.name) is WORD:
        with suppress(ConversionError):
            return text_of(open_word_file(data).parts["document"]).encode()
    return data


def _pandoc_message(paths: list[Path], version: str) -> str:
    names = first_few(map(shown, paths), _MOST_NAMED)
    cause = f"pandoc {version} is too old" if version else "pandoc is not installed"
    return f"{cause}, so {counted(len(paths), 'file')} can't be read ({names}); {HOW_TO_INSTALL}"
