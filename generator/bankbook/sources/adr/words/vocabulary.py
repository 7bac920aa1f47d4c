"""Looks up statuses, labels and months, among the built-in words and those that settings add."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, cast

from bankbook.model.record import Status
from bankbook.sources.adr.words import cjk
from bankbook.text.dates import MONTHS
from bankbook.text.languages import any_word, meanings, one_of, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, words_only

if TYPE_CHECKING:
    from bankbook.settings.schema import Settings

# What a heading, a key or a label announces, whatever its language.
Fact = Literal["date", "other_date", "deciders", "tags", "supersedes", "effective_from", "effective_to"]
Content = Literal["summary", "decision", "context", "metadata", "other"]
Label = Literal["title", "status", "history", "superseded_by", Fact, Content]

# Parts of patterns, which match folded words with single spaces between.
PROPOSALS = one_of("names.proposal")
POLICIES = one_of("names.policy")
DOCUMENTS = one_of("names.document", "names.proposal", "names.policy", "names.design")
# As in "This ADR is accepted".
SUBJECTS = f"(?:{one_of('names.document', 'names.proposal', 'names.policy')}|proposal)"
THIS = one_of("grammar.this")
# "This policy", "this Acceptable Use Policy", "diese Passwortrichtlinie" or "the present document".
OWN_NAME = (
    rf"\b{one_of('grammar.this', 'grammar.the_present')} (?:version of (?:the|our) )?"
    rf"(?:(?!{one_of('grammar.not_in_a_name', 'grammar.is', 'grammar.about')} )[\w/&-]+ ){{0,4}}?"
    rf"(?:{DOCUMENTS}|{one_of('names.publication')}|[\w-]+{one_of('names.in_a_compound')})\b"
)
PARTLY = any_word("grammar.partly")
SUPERSEDED_BY = any_word("supersession.superseded_by")
SUPERSEDING = any_word("supersession.supersedes", "supersession.superseding")
AUXILIARY_VERBS = frozenset(" ".join(phrases("grammar.is")).split())

_OWN_STATUS = lazy_pattern(
    rf"{DOCUMENTS} status|status of (?:this|the) (?:{DOCUMENTS}|memo)|status (?:and )?(?:date|history)"
)
_ANOTHER = r"(\[[^\[\]]*\]\([^()]*\)|ADR[ -]?\d+)"
# Each wording has a word that it can't match without, since looking for that is far quicker.
_REORDERINGS = tuple(
    (keyword, lazy_pattern(wording, re.IGNORECASE), usual)
    for keyword, wording, usual in (
        ("obsoleted", r"\bobsoleted by\b", "superseded by"),
        ("ersetzt", rf"(?:durch|von) {_ANOTHER} ersetzt", r"ersetzt durch \1"),
        ("abgelöst", rf"(?:durch|von) {_ANOTHER} abgelöst", r"ersetzt durch \1"),
        ("löst", rf"löst {_ANOTHER} ab", r"ersetzt \1"),
        ("mais", r"\bn[ãa]o ((?:\w+ ){1,2})mais\b ?", r"já não \1"),  # in French, "mais" starts a clause
        ("by this", rf"{_ANOTHER} is (?:now |hereby )?(?:superseded|replaced) by this \w+", r"supersedes \1"),
    )
)


@dataclass(frozen=True)
class Vocabulary:
    """The built-in words with those that settings add."""

    status_words: tuple[tuple[str, Status], ...] = ()
    label_words: tuple[tuple[str, Label], ...] = ()
    month_words: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, settings: "Settings") -> "Vocabulary":
        """Takes the added words from the settings."""
        statuses = [(fold(word), status) for status, words in settings.status_words.items() for word in words if word]
        labels = [(bare(word), label) for label, words in settings.labels.items() for word in words if bare(word)]
        months = [(fold(name), number) for name, number in settings.month_names.items()]
        return cls(tuple(statuses), tuple(labels), tuple(months))

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """The status that each word or phrase means."""
        built_in = {word: Status(status) for word, status in meanings("status").items()}
        return built_in | {words_only(word): status for word, status in self.status_words}

    @cached_property
    def for_policies(self) -> "Vocabulary":
        """These words, with those that are a status only in a policy, such as "Issued"."""
        own = tuple((word, Status(status)) for word, status in meanings("policy_status").items())
        return replace(self, status_words=own + self.status_words)

    @cached_property
    def status_pattern(self) -> re.Pattern[str]:
        """Matches any word or phrase for a status."""
        return re.compile(whole_words(self.statuses))

    @cached_property
    def labels(self) -> dict[str, Label]:
        """The label that each word or phrase means."""
        built_in = dict.fromkeys(meanings("dates"), "other_date") | meanings("labels")
        built_in |= dict.fromkeys(phrases("supersession.supersedes"), "supersedes")
        built_in |= dict.fromkeys(phrases("supersession.superseded_by"), "superseded_by")
        return cast(dict[str, Label], built_in) | dict(self.label_words)

    @cached_property
    def months(self) -> dict[str, int]:
        """The number of each month's name."""
        return MONTHS | dict(self.month_words)

    def label(self, text: str) -> Label | None:
        """Looks up a heading or a key, as it is written. It may be in two scripts: "ステータス (Status)"."""
        said = bare(text[:80])
        if said in self.labels:
            return self.labels[said]
        if not cjk.has_cjk(said):
            return "status" if "status" in said and _OWN_STATUS.fullmatch(said) else None
        labels = {self.labels.get(half) if cjk.has_cjk(half) else self.label(half) for half in cjk.halves_of(said)}
        return labels.pop() if len(labels) == 1 else None

    def statuses_in(self, text: str) -> set[Status]:
        """Finds the statuses that folded words name."""
        return {self.statuses[word] for word in self.status_pattern.findall(text)}


@lru_cache(maxsize=8)
def shared(vocabulary: Vocabulary) -> Vocabulary:
    """Returns an equal Vocabulary whose tables are already built, since a worker gets a fresh copy with each file."""
    return vocabulary


def in_usual_order(text: str) -> str:
    """Rewrites wordings such as "ADR-3 is superseded by this one" so that the verb comes before the other ADR."""
    lowered = text.lower()
    for keyword, pattern, usual in _REORDERINGS:
        if keyword in lowered:
            text = pattern.sub(usual, text)
    if cjk.has_cjk(text):
        for pattern, usual in cjk.REORDERINGS:
            text = pattern.sub(usual, text)
    return text
