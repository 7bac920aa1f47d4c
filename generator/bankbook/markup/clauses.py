"""Cuts a body into Clauses, each with what it stands under, its role and its id."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2s

from bankbook.markup.lead_ins import Outline, Placed, placed
from bankbook.model.body import BlockKind
from bankbook.model.clauses import CLAUSE_ID_PREFIX, Clause, ClauseRole
from bankbook.text.clause_roles import heads_an_option, is_about, own_role, role_under, shows_deliberation
from bankbook.text.patterns import lazy_pattern

_FOOTNOTE_MARK = lazy_pattern(r"\[(\d{1,4})\]")
_END_OF_AN_ITEM = lazy_pattern(r"[.;,] ?(?:and|or)?$")
_PLAIN_MARKS = str.maketrans("‘’“”‐‑–—", "''\"\"----", "\xad\u200b")


def cut(outline: Outline, footnotes: Outline = ()) -> list[Clause]:
    """A Clause for each block of a body and of its footnotes, in the same order."""
    found = list(placed(outline))
    notes = list(placed(footnotes))
    if notes:
        _put_under_their_marks(notes, found)
    found += notes
    _give_roles(found)
    _give_ids(found, has_footnotes=bool(notes))
    return [one.clause for one in found]


def _put_under_their_marks(notes: Sequence[Placed], body: Sequence[Placed]) -> None:
    """A footnote may hold a condition, so it stands under the first Clause that cites it."""
    prose = (one for one in reversed(body) if one.clause.kind is not BlockKind.CODE)
    citing = {int(number): one.clause for one in prose for number in _FOOTNOTE_MARK.findall(one.words)}
    for note in notes:
        if note.clause.level == 0:
            note.clause.parent = citing.get(note.clause.number)


def _give_roles(found: Sequence[Placed]) -> None:
    """A role passes down until a Clause has its own, and an aside's to all below it."""
    words = {id(one.clause): one.words for one in found}
    weighs_options = shows_deliberation(one.words for one in found if one.clause.is_heading)
    for one in found:
        clause, parent = one.clause, one.clause.parent
        inherited = _passed_down(parent, words[id(parent)], clause) if parent else None
        clause.role = inherited
        if parent and clause.aside and is_about(words[id(parent)], one.words):
            clause.role = inherited = None
        if not clause.aside:
            clause.role = own_role(clause.kind, one.words) or inherited
        if weighs_options and clause.is_heading and not clause.aside and heads_an_option(one.words):
            is_decided = any(above.role is ClauseRole.DECISION for above in clause.above)
            clause.role = clause.role if is_decided else ClauseRole.OPTION


def _passed_down(parent: Clause, its_words: str, clause: Clause) -> ClauseRole | None:
    if parent.is_heading:
        # The subsections of a decision tend to weigh its consequences.
        return None if clause.is_heading and parent.role is ClauseRole.DECISION else parent.role
    if parent.aside and parent.role is not ClauseRole.STRUCK_OUT:
        return parent.role
    return role_under(its_words) or (None if parent.aside else parent.role)


def _give_ids(found: Sequence[Placed], *, has_footnotes: bool) -> None:
    """An id comes from a Clause's words, which for an item include any that it completes, such as "Never:".

    Where several have the same words, what stands above each counts too. Telling them apart by their order would move
    an Exception from one to another when they changed places.
    """
    alike: dict[str, list[Clause]] = {}
    for one in found:
        clause, parent = one.clause, one.clause.parent
        words = _FOOTNOTE_MARK.sub("", one.words) if has_footnotes else one.words
        words = one.words if clause.kind is BlockKind.CODE else _comparable(words)
        is_an_item = clause.kind in (BlockKind.BULLET, BlockKind.NUMBERED)
        if is_an_item and parent and not parent.is_heading and parent.spans[-1].text.endswith(":"):
            words = parent.id + words
        clause.id = _id_of(words)
        alike.setdefault(clause.id, []).append(clause)
    counts: dict[str, int] = {}
    for clause in (one.clause for one in found if len(alike[one.clause.id]) > 1):
        key = clause.id + (clause.parent.id if clause.parent else "")
        counts[key] = counts.get(key, 0) + 1
        clause.id = _id_of(f"{key} {counts[key]}")


def _comparable(words: str) -> str:
    """Words without what wrapping, emphasis, an editor's typography or a new place in a list may change."""
    if not words.isascii():
        words = unicodedata.normalize("NFC", words).translate(_PLAIN_MARKS)
    words = words[:-5] + _END_OF_AN_ITEM.sub("", words[-5:])
    return words.replace(" ", "").casefold()


def _id_of(words: str) -> str:
    """Exceptions and links are built on these, so the recipe is fixed."""
    return CLAUSE_ID_PREFIX + blake2s(words.encode(errors="replace"), digest_size=5).hexdigest()
