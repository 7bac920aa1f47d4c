"""What the veto reads in a policy: its header, its banners, its newest version, and sentences about itself.

Policies retire, revoke and replace things all day, so nothing else in them counts.
"""

import re
from collections.abc import Iterator

from bankbook.sources.adr.header.find.policy_places import cover_sections, is_own_section, status_lines
from bankbook.sources.adr.header.find.versions import newest_versions
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.sections import Section, TextLine, searchable, unwrapped
from bankbook.sources.adr.header.veto.passages import VetoPassage, stated_passages
from bankbook.sources.adr.header.veto.signs import has_ending, is_without_subject
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import OWN_NAME, THIS
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced, words_only

_MAY_NAME_ITSELF = lazy_pattern(rf"{OWN_NAME}|{cjk.THIS_DOCUMENT}")
_NOTE = lazy_pattern(any_word("endings.before", "headings.news", "headings.links"))
_TOPICS = lazy_pattern(r"end of life|eol|sunset|replacement|successor|legacy|history|void")

_OWN_NAME = lazy_pattern(
    rf"(?:\b(?:the |all |some |parts? )(?:(?:{one_of('names.content')}|contents|rules|requirements) )?(?:of|in|on) )?"
    rf"{OWN_NAME}"
)
_CLAUSE_START = lazy_pattern(rf"[,:()\[\]–—]| - |\b(?:that|because|since|as|so|{one_of('grammar.and')}) ")
_ENDS_IT = lazy_pattern(
    r"(?:\b(?:withdr[ae]wn?|retired|revoked|rescinded|repealed|superseded|replaced|deprecated|archived|cancell?ed)"
    r"|(?:\blink|\d)\W* (?:now )?(?:supersedes|replaces)|^\W*(?:please )?do(?: not|n.t) \w+(?: on)?"
    r"|\bwe no longer \w+|(?:replacement|successor) (?:for|of|to)|newer version of) $"
)
_REPLACES_IT = lazy_pattern(r"\b(?:supersedes|replaces) $")
# "This policy may be changed, suspended or withdrawn", up to anything that has happened.
_FORESEEN = lazy_pattern(
    r"this document (?:(?:may|can|might|will|shall|must|should)(?! not| no longer| be (?:ignored|disregarded|considered"
    r"|treated|regarded))|is (?:reviewed|revised|updated|amended|changed|subject to))\b"
    r"(?:(?!\b(?:but|because|since|has|was|is|now)\b).)*"
)
_MERELY_CHANGED = lazy_pattern(r"\bchanged (?=in|by)")
_OPENS_WITH_SEE = lazy_pattern(r"\W*(?:please )?(?:see|read|refer|consult|use|follow)\b")
_OF_A_PART = lazy_pattern(r"^\W*(?:sections?|parts? \d)\b")
_COMMA_BEFORE_IF = lazy_pattern(r",(?= (?:wenn|sobald|sofern|soweit) )")  # German always has one
_KINDS = phrases("names.policy")


def policy_passages(layout: Layout, title: str) -> Iterator[VetoPassage]:
    """Yields the places where a word of ending alone counts, and then the sentences that name the policy."""
    for statement in layout.statements:
        yield from _stated(statement, layout)
    for line in (*layout.notices, *status_lines(layout)):
        if not line.text.endswith(":"):
            yield VetoPassage(line.text, layout.file_line(line.span))
    for section in (*layout.titles, *cover_sections(layout)):
        if not _TOPICS.search(section.name):
            yield VetoPassage(section.heading, layout.file_line(section.span))
    for entry in newest_versions(layout):
        yield from (VetoPassage(cell, layout.file_line(entry.span)) for cell in entry.cells)
    name = bare(title)
    for section in layout.sections:
        yield from _rows_of_ending(section, layout)
        yield from _sentences_about_itself(section, name, layout)


def as_said_of_a_policy(sentence: str, title: str, *, is_notice: bool, follows_another: bool) -> str:
    """Rewrites a folded sentence so that "this document" is left only where the policy itself may be what ends.

    `title` is folded too. After another sentence, "this standard" may be one that the policy discusses.
    """
    if title and title.rpartition(" ")[2] in sentence:
        whole, last_word = r"\W+".join(title.split()), title.split()[-1]
        sentence = re.sub(rf"^\W*the {whole}\b|\bthis (?:{whole}|{last_word})\b", "this document", sentence)

    sentence = _OF_A_PART.sub("another", _COMMA_BEFORE_IF.sub("", sentence))

    def resolved(name: re.Match[str]) -> str:
        before = sentence[: name.start()]
        kind = name[0].rpartition(" ")[2]
        if follows_another and not is_notice and kind in _KINDS and kind != "policy" and kind not in title:
            return "another"
        is_subject = is_without_subject(words_only(_CLAUSE_START.split(before)[-1]))
        is_ended = _ENDS_IT.search(before) or (is_notice and _REPLACES_IT.search(before))
        return "this document" if is_subject or is_ended else "another"

    sentence = _OWN_NAME.sub(resolved, sentence)
    sentence = _MERELY_CHANGED.sub("edited ", sentence)
    if not _OPENS_WITH_SEE.match(sentence):  # "If you are a contractor, see the other policy instead"
        sentence = sentence.replace(" instead", "")
    return _FORESEEN.sub("this document is foreseen ", sentence)


def _stated(statement: Statement, layout: Layout) -> Iterator[VetoPassage]:
    """A value counts under a label that is about the policy's standing. Under any other, only a bare status does."""
    key = bare(spaced(statement.key))
    if statement.label in ("status", "superseded_by") or has_ending(key, layout.words):
        yield from stated_passages(statement, layout)
    elif statement.label not in ("title", "supersedes"):
        is_note = statement.label == "summary" or bool(_NOTE.fullmatch(key))
        for line in statement.lines:
            is_notice = is_note or bare(line.text) in layout.words.statuses
            yield VetoPassage(line.text, statement.file_line, is_notice)


def _rows_of_ending(section: Section, layout: Layout) -> Iterator[VetoPassage]:
    """Yields a header's row such as "Withdrawn on | 2025-01-05"."""
    if not section.tables or not (section in layout.opening_sections or is_own_section(section, layout.words)):
        return
    for rows, span in section.tables:
        for row in rows:
            if len(row) == 2 and has_ending(bare(row[0]), layout.words) and re.search(r"\d{4}|\]\(", row[1]):
                yield VetoPassage(": ".join(row), layout.file_line(span))


def _sentences_about_itself(section: Section, title: str, layout: Layout) -> Iterator[VetoPassage]:
    def may_name_it(folded: str) -> bool:
        return bool(_MAY_NAME_ITSELF.search(folded)) or bool(title and re.search(named, folded))

    named = rf"(?:{THIS}|the) (?:\w+\W+){{0,8}}?{re.escape(title.rpartition(' ')[2])}\b"
    lines = [TextLine(section.heading, section.span)]
    lines += unwrapped(section.lines, layout.words) if may_name_it(section.folded) else ()
    lines += [TextLine(cell, span) for rows, span in section.tables if len(rows) <= 2 for row in rows for cell in row]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if may_name_it(searchable(line.text)):
            # "This policy is replaced by:", and a list.
            text = f"{line.text} {following.text}" if following and line.text.endswith("by:") else line.text
            yield VetoPassage(text, layout.file_line(line.span), is_notice=False, is_aside=True)
