"""Finds the Clauses that an Exception names, by id, number, heading or quoted words."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from enum import IntEnum, auto
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.markup.render import render_clauses
from bankbook.model.body import BlockKind, Body
from bankbook.model.catalog import grouped
from bankbook.model.clauses import Clause
from bankbook.model.record import WITHIN, NamedClause, Record
from bankbook.model.scope import unfound_names
from bankbook.text.clause_marks import aside_of
from bankbook.text.clause_numbers import number_of, split_number
from bankbook.text.clause_text import as_lead_in, words_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import fold, shorten

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
_WORD = lazy_pattern(rf"[{_UNSPACED}]|\d+(?:\.\d+)*|[^\W\d_{_UNSPACED}]+")
_KIND_OF_PART = lazy_pattern(
    r"^(?:[§¶#]+ ?|(?:the )?(?:section|clause):? "
    r"|(?:(?:sub)?sec(?:tion)?|clause|art(?:icle|ikel)?|para(?:graph)?|item|rule|req(?:uirement)?|no)s?[.:]? ?(?=\d))"
)
_NUMBER = lazy_pattern(r"(?:[a-z.‐-–-]{1,18}(?:\d+-)*)?\d+(?:\.\d+| ?\(\w{1,4}\)|\.?[a-z]\b)*[.)]?|\(?[a-z]\)")
_ID = lazy_pattern(r"c-[0-9a-f]{10}")
_QUOTED = lazy_pattern(r"[\"“„«'‘].*[\"”“»'’]")
_LISTED = lazy_pattern(r"(?<!^\d)(?<!^\d\d),|,(?!\d+$)|&| and ")  # "4,2" may be one number with a decimal comma
_LONGEST_QUOTATION = 100


class _Fit(IntEnum):
    """How well a name fits a Clause. Only the best fits count."""

    EXACT = auto()
    DERIVED_NUMBER = auto()  # one that comes from its place in a list
    PART = auto()


class RuleClauses:
    """One wording of a rule, in which names can be looked up. Nothing is worked out until one is."""

    def __init__(self, rule: Record, published: Body, written: Body) -> None:
        """The two bodies differ where a link's words are hidden. Either may be named, and only the first is given."""
        self.rule, self._published, self._written = rule, published, written

    @cached_property
    def clauses(self) -> list[Clause]:
        """Those that can be named: all but the asides."""
        return list({clause.id: clause for clause, _ in self._wordings}.values())

    @cached_property
    def _wordings(self) -> list[tuple[Clause, Clause]]:
        """Each Clause that can be named, as it is published and as it may be quoted."""
        published = render_clauses(self._published)
        pairs = list(zip(published, published, strict=True))
        written = [] if self._written == self._published else render_clauses(self._written)
        if len(written) == len(published):
            pairs += zip(published, written, strict=True)
        return [pair for pair in pairs if not aside_of(pair[0])]

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[_Fit, Clause]]]:
        headings = {_words_key(one.text) for one in self.clauses if one.is_heading}
        found: dict[str, list[tuple[_Fit, Clause]]] = {}
        for clause, quoted in self._wordings:
            found.setdefault(quoted.id, []).append((_Fit.EXACT, clause))
            typed, words = split_number(quoted)
            whole = _words_key(words_of(quoted))
            without_page = whole.rstrip(" 0123456789") + " "
            if not clause.is_heading and not headings.isdisjoint((whole, without_page, _words_key(quoted.text))):
                continue  # a line in a list of contents
            for key in (whole, _words_key(words)):
                found.setdefault(key, []).append((_Fit.EXACT, clause))
            if number := number_of(quoted):
                found.setdefault(_number_key(number), []).append((_Fit.EXACT if typed else _Fit.DERIVED_NUMBER, clause))
        return found

    @cached_property
    def _texts(self) -> list[tuple[str, Clause]]:
        """A heading is left out, since a few of its words are too little to name a whole section by."""
        return [(_words_key(words_of(quoted)), clause) for clause, quoted in self._wordings if not clause.is_heading]

    def fits(self, name: str, *, in_part: bool) -> list[tuple[_Fit, Clause]]:
        """Each Clause that a name fits, and how well."""
        name = self._without_the_rule(name)
        short = _KIND_OF_PART.sub("", name)
        if _ID.fullmatch(short):
            return self._by_key.get(short, [])
        is_quoted = bool(_QUOTED.fullmatch(short))
        if _NUMBER.fullmatch(short) and (found := self._by_key.get(_number_key(short))):
            return found
        key = _words_key(short)
        if not any(map(str.isalpha, key)):
            return []
        if found := self._by_key.get(_words_key(name)) or self._by_key.get(key):
            return found
        # A number or a heading that is gone must not pass to some sentence that mentions it.
        is_phrase = in_part and len(key.split()) > 1 and not _NUMBER.fullmatch(short) and not name.startswith("§")
        keys = {_words_key(name), key} if is_quoted or is_phrase else ()
        return [(_Fit.PART, clause) for text, clause in self._texts for one in keys if one in text]

    def _without_the_rule(self, name: str) -> str:
        """A name in folded letters, less any address or name of this rule that comes before it."""
        name = fold(name.strip())
        page, _, anchor = name.rpartition("#")
        if page.removesuffix("index.html").rstrip("/").endswith(f"/{self.rule.id.lower()}"):
            return f"§{anchor}"
        name = fold(plain(name)) or name
        for own in map(fold, (self.rule.id, *self.rule.aliases, self.rule.title)):
            rest = name.removeprefix(own).lstrip(" ,:")
            is_named = name.startswith((f"{own} ", f"{own}#", f"{own},", f"{own}:"))
            if is_named and (_KIND_OF_PART.match(rest) or _NUMBER.fullmatch(rest)):
                return rest
        return name

    def covered_by(self, clause: Clause) -> list[Clause]:
        """A Clause with all that stands under it. A full sentence doesn't bring a list that merely follows it."""
        under = self._under.get(clause.id, [])
        if clause.kind is BlockKind.PARAGRAPH and clause.text.rstrip('"”’)').endswith((".", "!", "。")):
            number = number_of(clause)
            its_own = {one.id for one in under if number and number_of(one).startswith((f"{number}.", f"{number}("))}
            under = [one for one in under if any(above.id in its_own for above in (*one.above, one))]
        return [clause, *under]

    @cached_property
    def _under(self) -> dict[str, list[Clause]]:
        return grouped(self.clauses, lambda clause: (above.id for above in clause.above))


class Match(NamedTuple):
    """A Clause of a rule."""

    rule: RuleClauses
    clause: Clause

    def named(self, name: str) -> NamedClause:
        """What an Exception covers if it names this Clause."""
        covered = self.rule.covered_by(self.clause)
        words = self.words
        if len(covered) > 1 and not self.clause.is_heading:
            words += " with what it leads into"
        return NamedClause(name, self.rule.rule.id, tuple(one.id for one in covered), words)

    @property
    def words(self) -> str:
        """What to call the Clause, from the rule's published words."""
        clause, number = self.clause, number_of(self.clause)
        if clause.is_heading:
            return f"the section {_quoted(clause.text)}"
        words = f"Clause {number}" if number else "the Clause"
        words += f" {_quoted(split_number(clause)[1])}"
        if clause.parent and not clause.parent.is_heading:
            words += f" under {_quoted(as_lead_in(clause.parent))}"
        return words


def matches(name: str, rules: Sequence[RuleClauses], *, in_part: bool = True) -> list[Match]:
    """The Clauses that a name fits best. It gives relief only if there is exactly one."""
    readings = name.split(" or ")
    if not all(map(_NUMBER.fullmatch, readings)):
        readings = [name]
    fits = [
        (fit, Match(rule, clause))
        for rule in rules
        for reading in readings
        for fit, clause in rule.fits(reading, in_part=in_part)
    ]
    if not fits and WITHIN in name:
        return _innermost([matches(step, rules, in_part=in_part) for step in name.split(WITHIN)])
    best = min((fit for fit, _ in fits), default=None)
    return list(dict.fromkeys(one for fit, one in fits if fit is best))


def _innermost(steps: list[list[Match]]) -> list[Match]:
    """The Clauses that one step of a path fits, and that every other step fits too or stands above."""
    found = []
    for one in dict.fromkeys(chain(*steps)):
        path = {Match(one.rule, clause) for clause in (*one.clause.above, one.clause)}
        if not any(map(path.isdisjoint, steps)):
            found.append(one)
    return found


def nearest_matches(name: str, rules: Sequence[RuleClauses], most: int = 5) -> list[Match]:
    """The Clauses that a name fits, or else those that are most like it."""
    wanted = _words_key(name)[:500]

    def likeness(one: Match) -> tuple[int, float]:
        text = _words_key(f"{number_of(one.clause)} {one.clause.text}")[:500]
        return len(set(wanted.split()) & set(text.split())), SequenceMatcher(None, wanted, text).ratio()

    every = (Match(rule, clause) for rule in rules for clause in rule.clauses)
    return (matches(name, rules) or sorted(every, key=likeness, reverse=True))[:most]


def with_clauses_found(exception: Record, rules: Sequence[RuleClauses]) -> Record:
    """An Exception with each of its names looked up in its rules. One that fits no Clause, or several, stays bare."""
    names = dict.fromkeys(named.name for named in exception.clauses)
    return replace(exception, clauses=tuple(named for name in names for named in _found(name, rules)))


def _found(name: str, rules: Sequence[RuleClauses]) -> list[NamedClause]:
    whole = matches(name, rules)
    if len(whole) == 1:
        return [whole[0].named(name)]
    # It may be a list. But the pieces of an old sentence must not be taken for headings, so all of those must fit.
    pieces = [piece.strip() for piece in _LISTED.split(name) if piece.strip()]
    each = [matches(piece, rules, in_part=False) for piece in pieces if not whole]
    are_numbers = all(_NUMBER.fullmatch(_KIND_OF_PART.sub("", fold(one))) or _ID.fullmatch(one) for one in pieces)
    if not each or not (are_numbers or all(len(found) == 1 for found in each)):
        return [NamedClause(name)]
    return [found[0].named(name) if len(found) == 1 else NamedClause(name) for found in each]


def fault_in_names(exception: Record, rules: Sequence[RuleClauses]) -> str:
    """Says which of an Exception's names doesn't fit exactly one Clause, and lists the nearest. Otherwise nothing."""
    for name in unfound_names(exception)[:1]:
        count = len(matches(name, rules))
        fits = f"{count:,} Clauses of its rule" if count else "no Clause of its rule that asks anything"
        nearest = (f"  {one.clause.id}  {one.words}" for one in nearest_matches(name, rules))
        return "\n".join([f"{_quoted(name)} fits {fits}; name one by its id. The nearest are:", *nearest])
    return ""


def lasting_name(named: NamedClause, rule: RuleClauses) -> str:
    """The name to write for what was found: a section's heading, or else the id, which no other words can take."""
    clause = next(one for one in rule.clauses if one.id == named.ids[0])
    heading = f"§ {split_number(clause)[1]}"
    return heading if clause.is_heading and matches(heading, [rule]) == [Match(rule, clause)] else clause.id


def _words_key(text: str) -> str:
    """Words without case or punctuation, and with a space on each side of each."""
    return f" {' '.join(_WORD.findall(fold(text)))} "


def _number_key(number: str) -> str:
    """The same for 4.2(b), 4.2 (b) and 4.2.b; and for 4 and 4.0."""
    return ".".join(_WORD.findall(fold(number))).removesuffix(".0")


def _quoted(text: str) -> str:
    return f"“{shorten(' '.join(text.split()), _LONGEST_QUOTATION)}”"
