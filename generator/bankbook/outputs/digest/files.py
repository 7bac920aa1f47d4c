"""The Digest's files in the site."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from bankbook.model.edition import Edition
from bankbook.outputs.digest.entries import DigestEntry
from bankbook.outputs.digest.packing import Fragment, Part, Piece, fragment_of, joined
from bankbook.outputs.digest.parts import entry_parts, format_entry, list_parts
from bankbook.outputs.digest.plain import gap_between
from bankbook.outputs.digest.whole import outline, whole_title
from bankbook.outputs.digest.word import Paragraphs, word_file
from bankbook.system.archive import Archive
from bankbook.system.spool import Spool, spool_in
from bankbook.text.words import as_markdown

TEXT_FILE = "digest/digest.txt"
WORD_FILE = "digest/digest.docx"
PARTS_FOLDER = "digest/parts"
PARTS_ARCHIVE = "digest/parts.zip"

# Each entry's pieces, by its Record's id. Their content waits on disk until it is known which part each goes in.
_WaitingPieces = dict[str, list[Piece[Callable[[], Fragment]]]]


def write_digest(edition: Edition, site: Path) -> None:
    """Writes every file of the Digest into a site's folder, with no more than one entry or part in memory."""
    (site / PARTS_FOLDER).mkdir(parents=True, exist_ok=True)
    waiting: _WaitingPieces = {}
    with spool_in(site) as spool:
        with (site / TEXT_FILE).open("wb") as text_file:
            paragraphs = _with_text_written(_whole(edition, spool, waiting), text_file)
            (site / WORD_FILE).write_bytes(word_file(paragraphs, whole_title(edition)))
        subjects = _write_parts(edition, waiting, site)
    (site / "llms.txt").write_bytes(_llms_txt(edition, subjects).encode())


def _whole(edition: Edition, spool: Spool, waiting: _WaitingPieces) -> Iterator[Fragment]:
    """Yields the whole Digest bit by bit, and adds each entry's pieces to `waiting`, since they share its blocks."""
    for item in outline(edition):
        if not isinstance(item, DigestEntry):
            yield fragment_of(item)
            continue
        whole, pieces = format_entry(item, edition)
        waiting[item.record.id] = [Piece(one.key, [spool.put(joined(one.content))], one.size) for one in pieces]
        yield whole


def _with_text_written(fragments: Iterable[Fragment], text_file: IO[bytes]) -> Iterator[Paragraphs]:
    """Writes each fragment's text to a file, and passes its Word paragraphs on."""
    before = None
    for fragment in fragments:
        if before:
            text_file.write(gap_between(before, fragment.first).encode())
        text_file.write(fragment.text.encode())
        before = fragment.last
        yield fragment.xml, fragment.id_targets
    text_file.write(b"\n")


def _write_parts(edition: Edition, waiting: _WaitingPieces, site: Path) -> dict[str, str]:
    """Writes each part as text and as a Word file, and gives their subjects by their names."""
    subjects = {}
    with Archive(site / PARTS_ARCHIVE, compress=False) as archive:

        def write(part: Part[Any], content: Iterable[Fragment]) -> None:
            whole = joined([fragment_of(part.heading), *content])
            word = word_file([(whole.xml, whole.id_targets)], part.heading.text)
            (site / PARTS_FOLDER / f"{part.name}.txt").write_bytes(f"{whole.text.lstrip()}\n".encode())
            (site / PARTS_FOLDER / f"{part.name}.docx").write_bytes(word)
            archive.add(f"{part.name}.docx", word)
            subjects[part.name] = part.subject

        for list_part in list_parts(edition):
            write(list_part, list_part.content)
        for part in entry_parts(edition, waiting):
            write(part, (read() for read in part.content))
    return subjects


def _llms_txt(edition: Edition, subjects: dict[str, str]) -> str:
    def link(words: str, path: str) -> str:
        return f"- [{as_markdown(words)}]({edition.site.address(path)})"

    paragraphs = [
        f"# {as_markdown(edition.site.name)}",
        f"> The decisions, policies and exceptions in force on {edition.day}.",
        "Only the Records in the Digest bind, each within its own scope and dates. The rest of this site also holds "
        "Records that are not in force, and agents' Memories, which never bind.",
        "## Digest",
        f"{link('The whole Digest', TEXT_FILE)}: every Record in force, as plain text",
        "## The Digest by subject",
        "\n".join(link(subject, f"{PARTS_FOLDER}/{name}.txt") for name, subject in subjects.items()),
        "## Optional",
        f"{link('Index', 'api/index.json')}: every Record's header, with its standing",
    ]
    return "\n\n".join(paragraphs) + "\n"
