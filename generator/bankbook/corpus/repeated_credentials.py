"""Redacts a generated credential wherever it stands, since the scrubber knows it only where something announces it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from bankbook.corpus.redaction import PublishedText, Redactor, SecretPhrases
from bankbook.markup.scrubbing.credentials import REDACTED
from bankbook.markup.scrubbing.secret_values import looks_random
from bankbook.model.body import Body, PackedText, unpacked
from bankbook.model.finding import Finding, warning
from bankbook.model.memory import Memory
from bankbook.model.record import Record
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import SourceRecord
from bankbook.system.workers import Workers


class _Search(NamedTuple):
    """One body, and the credentials' keywords to look for in it."""

    keywords: tuple[str, ...]
    html: PackedText


class RepeatedCredentials:
    """The generated credentials among some secrets. `findings` names each place where one is repeated."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self.findings: list[Finding] = []
        lines = [
            secret._replace(text=line.strip())
            for secret in secrets
            if secret.kind is SecretKind.CREDENTIAL
            for line in secret.text.split("\n")
            if "-----" not in line and looks_random(line.strip())
        ]
        # Markup never changes a credential's longest word, so that is a quick way to look for it.
        self._by_keyword = {max(re.findall("[a-z0-9]*", one.text.lower()), key=len): one for one in reversed(lines)}
        nothing = PublishedText((), ())
        self._redactor = Redactor(SecretPhrases(lines, nothing), (), nothing, mark=REDACTED)

    def __bool__(self) -> bool:
        return bool(self._by_keyword)

    def in_records(
        self, entries: Iterable[SourceRecord], bodies: Mapping[str, Body], workers: Workers
    ) -> Iterator[tuple[Record, Body]]:
        """Each Record and its body with the credentials redacted. `bodies` are by id."""
        # Every question comes by here, so the cache remembers which bodies need no closer look.
        keywords = tuple(self._by_keyword)
        searches = [_Search(keywords, body.packed_html) for body in bodies.values()]
        has_keyword = dict(zip(bodies, workers.cached_map(_finds_any, searches), strict=True))
        for entry in entries:
            body = bodies[entry.record.id]
            html = body.html if has_keyword[entry.record.id] else ""
            yield self._in_record(entry, body, _keywords_in(f"{entry.record} {html}", keywords))

    def _in_record(self, entry: SourceRecord, body: Body, found: list[str]) -> tuple[Record, Body]:
        redacted = self._redactor.applied(entry.record, body) if found else (entry.record, body)
        if redacted != (entry.record, body):
            # A register's row is reported at its own number, since the file's other lines are other rows.
            text = entry.file.read_text("utf-8", "replace") if entry.first_line == 1 else ""
            self._report(found, entry.shown, text, entry.first_line)
            return redacted[0], replace(redacted[1], original="")
        return redacted

    def in_memory(self, memory: Memory) -> Memory:
        """A Memory with the credentials redacted."""
        if not (found := _keywords_in(str(memory), self._by_keyword)):
            return memory
        without = self._redactor.text
        tags, files = tuple(map(without, memory.tags)), tuple(map(without, memory.files))
        redacted = replace(memory, title=without(memory.title), text=without(memory.text), tags=tags, files=files)
        if redacted != memory:
            self._report(found, f"{memory.sources[0]}.jsonl")
        return redacted

    def in_text(self, text: str, file: str) -> str:
        """A hand-written file's text with the credentials redacted."""
        found = _keywords_in(text, self._by_keyword)
        redacted = self._redactor.text(text) if found else text
        if redacted != text:
            self._report(found, file, text)
        return redacted

    def _report(self, keywords: list[str], file: str, text: str = "", first_line: int = 1) -> None:
        for keyword in keywords:
            origin = self._by_keyword[keyword]
            message = (
                f"it repeats the credential in {origin.file}:{origin.line}, which was redacted from every output; "
                "revoke it, and take it out of the file and its history"
            )
            for line in list(_lines_with(keyword, text)) or [first_line]:
                self.findings.append(warning(line, "credential", message).at(file))


def _keywords_in(text: str, keywords: Iterable[str]) -> list[str]:
    lowered = text.lower()
    return [keyword for keyword in keywords if keyword in lowered]


def _finds_any(search: _Search) -> bool:
    """Whether the body has any of the keywords. Which one must not be told, since the answer is cached."""
    return bool(_keywords_in(unpacked(search.html), search.keywords))


def _lines_with(keyword: str, text: str) -> Iterator[int]:
    return (number for number, line in enumerate(text.lower().split("\n"), 1) if keyword in line)
