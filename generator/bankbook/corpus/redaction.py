"""Takes text that is private now out of other wording, in which it stands unmarked."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from html import unescape
from typing import Any
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.markdown import plain
from bankbook.markup.outline import elements_of, html_of
from bankbook.model.body import Body, TargetKind, packed
from bankbook.model.record import Record, minding_lost_checks
from bankbook.model.secret import PRIVATE_TAG, SHORTEST, Secret, SecretKind
from bankbook.model.source import SourceRecord
from bankbook.text.words import fold

PRIVATE = "[private]"
# Outside Latin, each letter is a word, since many scripts put no spaces between theirs.
_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u024f\u0300-\u036f]+|[^\W_]")
_SENTENCE = re.compile(r"(?:[^.!?。\x00]|[.!?](?![\s\x00]))*[.!?。]?")
_INLINE = {"a", "b", "i", "u", "s", "em", "strong", "span", "code", "kbd", "mark", "del", "ins", "sub", "sup", "br"}
_RUN = 4  # so many words in a row show that a sentence is an earlier form of a private one
_SHORTEST_WITHIN_A_WORD = 4
Words = tuple[str, ...]


def _words(text: str) -> Words:
    return tuple(map(fold, _WORD.findall(text)))


def _phrases(secret: Secret) -> Iterator[Words]:
    """A secret whole and by its sentences, as written and as rendered."""
    text = PRIVATE_TAG.sub("\n", secret.text)
    pieces = dict.fromkeys((text, *re.split(r"\n\s*\n|\n\s*(?:[-*+|#>]|\d+\.)\s|(?<=[.!?])\s|\|", text)))
    is_markdown = secret.kind is SecretKind.PRIVATE_SPAN
    return filter(None, (_words(form) for one in pieces for form in ((one, plain(one)) if is_markdown else (one,))))


def secrets_of(entry: SourceRecord, secrets: Iterable[Secret]) -> list[Secret]:
    """The secrets that were taken out of a Record's own file, or its own row."""
    return [one for one in secrets if one.file == entry.shown and entry.first_line in (1, one.line)]


class PublishedText:
    """Some of today's published text, in which a phrase can be looked up."""

    def __init__(self, records: Iterable[Record], bodies: Iterable[Body]) -> None:
        self._records, self._bodies = list(records), list(bodies)
        self._known: dict[Words, bool] = {}

    def holds(self, secret: Secret) -> bool:
        """Whether the whole of what was once a secret is published."""
        return _words(plain(PRIVATE_TAG.sub(" ", secret.text))) in self

    def __contains__(self, phrase: Words) -> bool:
        if phrase not in self._known:
            # Markup may split a word, and the phrase then counts as unpublished, which is the safe side.
            longest = max(phrase, key=len, default="")
            likely = (item for item, folded in self._folded if longest in folded)
            self._known[phrase] = any(f" {' '.join(phrase)} " in _spaced_words(item) for item in likely)
        return self._known[phrase]

    @cached_property
    def _folded(self) -> list[tuple[str | Body, str]]:
        """Each header's text and each body, with all that it holds in folded letters."""
        headers = [" ".join(_texts_of(record)) for record in self._records]
        return [*((text, fold(text)) for text in headers), *((body, fold(body.html)) for body in self._bodies)]


@lru_cache(maxsize=1_000)
def _spaced_words(item: str | Body) -> str:
    text = item if isinstance(item, str) else _text_in(item)
    return f" {' '.join(_words(text))} "


def _texts_of(record: Record) -> Iterator[str]:
    yield from (record.title, record.summary, *record.aliases, *record.paths, *record.owners, *record.tags)
    yield from (*record.controls, *record.checks)
    yield from (value for values in record.extra.values() for value in values)


def _text_in(body: Body) -> str:
    """A body's words, with the addresses of its links and the words that stand for its pictures."""
    root = elements_of(body.html)
    text = "".join(getattr(element, side) or "" if side else " " for element, side in _slots(root))
    return " ".join([text, *root.xpath(".//@href | .//@src | .//@alt")])


class SecretPhrases:
    """The phrases to take out of every Record's past: each secret that is too long to turn up by chance."""

    def __init__(self, secrets: Iterable[Secret], published: PublishedText) -> None:
        self.published = published
        self.by_opening: dict[Words, set[Words]] = {}
        self._longest_words: set[str] = set()  # one from each
        for secret in secrets:
            for phrase in _phrases(secret):
                if len("".join(phrase).encode()) >= SHORTEST[secret.kind]:
                    self.by_opening.setdefault(phrase[:2], set()).add(phrase)
                    self._longest_words.add(max(phrase, key=len))

    def may_be_in(self, text: str) -> bool:
        """A quick test that most texts fail. Outside ASCII, a word may fold differently alone than in its text."""
        folded = fold(text)
        return any(word in folded or not word.isascii() for word in self._longest_words)


class Redactor:
    """Redacts the earlier wording of one Record.

    The Record's `own` secrets are removed however short they are. So is any sentence that is part of one or shares a
    run of words with one, unless it is in `published`, the Record's text of today. Other Records' secrets are removed
    only where they are repeated exactly.
    """

    def __init__(
        self, shared: SecretPhrases, own: Sequence[Secret], published: PublishedText, mark: str = PRIVATE
    ) -> None:
        self._shared, self._published, self._mark = shared, published, mark
        self._own: dict[str, set[Words]] = {}  # by their first words
        self._runs: set[Words] = set()
        for phrase in (phrase for secret in own for phrase in _phrases(secret)):
            self._own.setdefault(phrase[0], set()).add(phrase)
            self._runs.update(phrase[at : at + _RUN] for at in range(len(phrase) - _RUN + 1))
        self._all_own = " | ".join(["", *(" ".join(one) for same in self._own.values() for one in same), ""])
        joined = ("".join(one) for same in self._own.values() for one in same if len(one) <= _RUN)
        self._run_together = {one for one in joined if len(one) >= _SHORTEST_WITHIN_A_WORD}
        self._written = "\n".join(secret.text for secret in own)

    def applied(self, record: Record, body: Body) -> tuple[Record, Body]:
        """A Record and its body, with a mark in the place of whatever is private."""
        if not (self._own or self._shared.by_opening):
            return record, body
        redacted = self._body(body)
        values: dict[str, Any] = {}
        for key in ("title", "summary", "status_text", "path", "promoted_from", "promoted_to"):
            if text := getattr(record, key):
                values[key] = self.text(text)
        for key in ("aliases", "paths", "controls", "checks", "owners", "tags", "source_refs"):
            values[key] = tuple(map(self.text, getattr(record, key)))
        values["extra"] = {self.text(key): tuple(map(self.text, texts)) for key, texts in record.extra.items()}
        # A summary that was cut short may end in the first few words of a secret.
        if redacted is not body and record.summary.endswith("…"):
            values["summary"] = ""
        return minding_lost_checks(replace(record, **values), record), redacted

    def text(self, text: str) -> str:
        """Plain text with a mark in the place of whatever is private."""
        return _without([text], self._private_parts(text), self._mark)[0]

    def _body(self, body: Body) -> Body:
        """Redacts a body's text, and drops each attribute or link that would give a secret away."""
        root = elements_of(body.html)
        attributes = unquote(" ".join(root.xpath(".//@*", smart_strings=False)))
        if not self._own and not self._shared.may_be_in(f"{root.text_content()} {attributes}"):
            return body
        slots = list(_slots(root))
        texts = [getattr(element, side) or "" if side else "\x00" for element, side in slots]
        parts = self._private_parts("".join(texts))
        is_changed, targets = bool(parts), dict(body.targets)
        # A link to a hidden Record must keep its address, by which all its words are replaced later.
        hidden = {href for href, target in body.targets if target.kind is TargetKind.HIDDEN}
        for (element, side), old, new in zip(slots, texts, _without(texts, parts, self._mark), strict=True):
            if side and new != old:
                setattr(element, side, new)
                # Where a link's words are private, so is where it leads.
                for link in (*([element] if side == "text" else []), *element.iterancestors("a")):
                    if link.get("href", "").strip() not in hidden:
                        link.attrib.pop("href", None)
        for element in root.iter():
            for name, value in (one for one in element.items() if one[1].strip() not in targets):
                is_address = name in ("href", "src") and len(value) > 1 and unescape(value) in self._written
                if is_address or (name != "class" and self._private_parts(unquote(value))):
                    del element.attrib[name]
                    is_changed = True
        return replace(body, packed_html=packed(html_of(root))) if is_changed else body

    def _private_parts(self, text: str) -> list[tuple[int, int]]:
        """The start and the end of each private part of a text."""
        if not self._own and not self._shared.may_be_in(text):
            return []
        found = list(_WORD.finditer(text))
        words = tuple(fold(word[0]) for word in found)
        exact = [(at, at + len(phrase)) for at, phrase in self._exact_matches(words)]
        parts = [(found[start].start(), found[end - 1].end()) for start, end in exact]
        parts += (word.span() for word, folded in zip(found, words, strict=True) if self._holds_a_secret(folded))
        covered = {at for start, end in exact for at in range(start, end)}
        runs = (range(at, at + _RUN) for at in range(len(words)) if self._runs and words[at : at + _RUN] in self._runs)
        suspects = sorted({found[at].start() for run in runs for at in run if at not in covered})
        for sentence in _SENTENCE.finditer(text) if self._own else ():
            start, end, its_words = sentence.end() - len(sentence[0].lstrip()), sentence.end(), _words(sentence[0])
            has_run = bisect_left(suspects, start) < bisect_left(suspects, end)
            is_part = bool(its_words) and f" {' '.join(its_words)} " in self._all_own
            if (has_run or is_part) and its_words not in self._published:
                parts.append((start, end))
        return parts

    def _holds_a_secret(self, word: str) -> bool:
        """Whether a word has a secret inside it, as "acme99" has "Acme", and "AcmeCorp" has "Acme Corp"."""
        return any(one in word for one in self._run_together) and (word,) not in self._published

    def _exact_matches(self, words: Words) -> Iterator[tuple[int, Words]]:
        """Yields each secret phrase among some words, with the place of its first word."""
        others = self._shared.by_opening
        for at, word in enumerate(words):
            for phrase in self._own.get(word, ()):
                if words[at : at + len(phrase)] == phrase:
                    yield at, phrase
            for phrase in (*others.get((word,), ()), *others.get(words[at : at + 2], ())):
                if words[at : at + len(phrase)] == phrase and phrase not in self._shared.published:
                    yield at, phrase


def _slots(root: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Yields each place for text in reading order, as an element with "text" or "tail", or "" at a block's edge."""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag not in _INLINE:
            yield element, ""
        if event == "start":
            yield element, "text"
        elif element is not root:
            yield element, "tail"


def _without(texts: Sequence[str], parts: list[tuple[int, int]], mark: str) -> list[str]:
    """Cuts parts out of texts, and leaves a mark for each. The parts' places are in the texts joined together."""
    if not parts:
        return list(texts)
    hidden = {at for start, end in parts for at in range(start, end)}
    results, start = [], 0
    for text in texts:
        kept = []
        for at, character in enumerate(text, start):
            if at not in hidden:
                kept.append(character)
            elif at - 1 not in hidden:
                kept.append(mark)
        results.append("".join(kept))
        start += len(text)
    return results
