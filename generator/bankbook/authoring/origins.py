"""Finds the Memory, document or log entry that is to be promoted, and takes its words."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.corpus.load import Corpus
from bankbook.markup.markdown import plain
from bankbook.model.catalog import Catalog
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.memory import Memory
from bankbook.model.record import Record
from bankbook.model.source import Source, SourceRecord, alone_in_their_files
from bankbook.outputs.index.discovery import log_anchor, names_of
from bankbook.outputs.index.queries import find
from bankbook.outputs.index.reader import in_memory
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.locator import SCHEME, linked_path
from bankbook.sources.memory.intake import read_store
from bankbook.sources.memory.merging import identifying_words
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.memory_kinds import EXPORTS, RawStore
from bankbook.sources.reading import describe
from bankbook.system.files import relative_name, shown
from bankbook.text.printable import printable_name
from bankbook.text.words import fold, shorten, slug

_LABEL = re.compile(r"(?m)^\*\*(Context|Decision|Alternatives considered|Source|Why|How to apply):\*\*\s*")
# The target of [words](target), of a line "[label]: target", or of an HTML attribute.
_LINK_TARGET = re.compile(r'(?<=\]\()(?:[^\s()]|\([^\s()]*\))+|(?<=\]: )\S+|(?<==")[^"\n]+(?=")')


class Origin(NamedTuple):
    """What a Proposal is made from."""

    title: str
    summary: str
    body: str
    references: tuple[str, ...]  # the first is for promoted_from
    names: Sequence[str]  # by which a Record may cite it already
    tags: tuple[str, ...] = ()
    document: Record | None = None  # the ADR or policy, unless it is a Memory


def origin_of(what: str, corpus: Corpus, bank: LocalBank) -> Origin:
    """Finds what `promote` was given: an id, a document's file, or an entry of a decision log."""
    path, _, entry = what.partition("#")
    file = Path(path).resolve()
    if file.name == DECISION_LOG:
        return _from_log(file, entry, corpus.catalog)
    return _from_catalog(what, file, corpus, bank)


def _from_catalog(what: str, file: Path, corpus: Corpus, bank: LocalBank) -> Origin:
    catalog = corpus.catalog
    if file.is_file():
        entry = alone_in_their_files(corpus.entries.values()).get(file)
        if entry is None and file in corpus.skipped:
            reason = corpus.skipped[file]
            raise BankbookError(f"{shown(file)} is not read as one ADR or policy ({reason}); see `bankbook validate`")
        if entry is None:
            raise BankbookError(f"{shown(file)} is not read as one ADR; give an ADR, an id or {DECISION_LOG}#ENTRY")
        item: Record | Memory = entry.record
    else:
        item = find(in_memory(catalog, {}, corpus.site, list), what)
    if isinstance(item, Memory):
        snapshot = f"{EXPORTS}/{item.sources[0].rpartition('/')[2]}.jsonl"
        reference = f"{catalog.sources[bank.rules.name].reference(snapshot)}#{item.id}"
        return _from_memory(item, (reference,), names_of(item, catalog))
    source = catalog.sources[item.source]
    if item.id in corpus.restrictions.withheld_ids:
        raise BankbookError(f"{item.id} is withheld, so it can't be promoted")
    if not source.traits.can_be_promoted:
        what_it_is = "a Record in a Bank already" if source.traits.is_strict else "a row of a register"
        raise BankbookError(f"{item.id} is {what_it_is}, so it can't be promoted")
    body = _with_addresses(corpus.entries[item.id], catalog)
    return Origin(
        item.title, item.summary, body, (source.reference(item.path),), names_of(item, catalog), item.tags, item
    )


def _from_log(file: Path, wanted: str, catalog: Catalog) -> Origin:
    entries = [memory for memory in read_store(file).memories if memory.kind == "decision"]
    anchors = {log_anchor(entry): entry for entry in entries}
    matches = [anchor for anchor in anchors if anchor == slug(wanted, 200)] or [
        anchor
        for anchor, entry in anchors.items()
        if wanted and (fold(wanted) in fold(entry.title) or (slug(wanted) or "?") in anchor)
    ]
    if len(matches) != 1:
        choices = "".join(f"\n  {shown(file)}#{anchor}" for anchor in matches or anchors)
        raise UsageError(f"name one entry, by its date or by words of its title:{choices or ' this log has none'}")
    source = describe(
        SourceSpec(file.parent), Source(printable_name(file.parent.parent.name), RawStore.name, RawStore.traits)
    )
    entry = anchors[matches[0]]
    reference = f"{source.reference(file.name)}#{matches[0]}"
    # A snapshot gives the entry an id of its own, so it is found by its words.
    ids = [one.id for one in catalog.memories if identifying_words(one) == identifying_words(entry)]
    return _from_memory(entry, (reference, *(f"memory:{one}" for one in ids)), [reference, *ids])


def _from_memory(memory: Memory, references: tuple[str, ...], names: Sequence[str]) -> Origin:
    body = _LABEL.sub(r"\n## \1\n\n", memory.text)
    if "## Decision\n" not in body:
        body = f"## Decision\n\n{body}"
    decision = body.partition("## Decision\n")[2].strip().partition("\n\n")[0]
    return Origin(
        memory.title, shorten(plain(decision), 240), re.sub(r"\n{3,}", "\n\n", body), references, names, memory.tags
    )


def _with_addresses(entry: SourceRecord, catalog: Catalog) -> str:
    """A document's Markdown with each relative link pointing at its repository, since it would break in the Bank."""
    source, addresses = catalog.sources[entry.record.source], {}
    for href in {href for href, _, _ in entry.body.references if not SCHEME.match(href) and not href.startswith("#")}:
        path = linked_path(entry, href)
        if not path.is_relative_to(entry.boundary):
            continue
        if address := source.web_url(relative_name(path, entry.boundary)):
            _, mark, section = href.partition("#")
            addresses[href] = address + mark + section
    return _LINK_TARGET.sub(lambda found: addresses.get(found[0], found[0]), entry.body.markdown)
