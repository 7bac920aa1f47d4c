"""What the veto reads in a policy: its header, its banners, its newest version, and sentences about itself.

Policies retire, revoke and replace things all day, so nothing else in them counts.
"""

import re
from collections.abc import Iterator, Sequence

from bankbook.sources.adr.header.find.policy_places import cover_sections, is_own_section, status_lines, without_legend
from bankbook.sources.adr.header.find.versions import newest_versions
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.sections import Section, TextLine, searchable, unwrapped
from bankbook.sources.adr.header.veto.passages import VetoPassage, stated_passages
from bankbook.sources.adr.header.veto.signs import has_ending, is_without_subject
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import OWN_NAME, POLICIES
from bankbook.text.languages import any_word, keywords, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced, words_only

_MAY_NAME_ITSELF = lazy_pattern(rf"{OWN_NAME}|{cjk.THIS_DOCUMENT}")
_THIS = keywords("grammar.this", "grammar.the_present")
_PLAIN_FULL_STOP = lazy_pattern(r"\. (?<=[a-z]{5}\. )")  # not that of "Sept. 5"
_OF_STANDING = phrases("endings.holding", "headings.links")
_NOTE = lazy_pattern(any_word("endings.before", "headings.news"))
_OF_ANOTHER = lazy_pattern(r"previous|prior|earlier|former|supersedes|replaces|keywords")
_UPDATE = lazy_pattern(r"(?i)\W*(?:update|edit)\b[^:]{0,25}:")
_TOPICS = lazy_pattern(r"end of life|eol|sunset|replacement|successor|legacy|history|void")
_OTHER_SIGNS = lazy_pattern(r"withdrew|supersedes|replaces|do not|don.t|ignore|disregard| mais |longer")
_KINDS = phrases("names.policy") - {"policy"}

# "The guidance on this page" is the page.
_OWN_NAME = lazy_pattern(rf"(?:\bthe {one_of('names.content')}s? (?:\w+ed )?(?:of|in|on) )?{OWN_NAME}")
_CLAUSE_START = lazy_pattern(rf"[,:()\[\]–—]| - |\b(?:that|because|since|as|so|{one_of('grammar.and')}) ")
_ENDS_IT = lazy_pattern(
    r"(?:\b(?:withdr[ae]wn?|retired|revoked|rescinded|repealed|reversed|superseded|replaced|deprecated|archived)"
    rf"|(?:\blink|\d|{POLICIES}|handbook)\W* (?:now )?(?:supersedes|replaces)"
    r"|^\W*(?:please )?(?:do(?: not|n.t) \w+(?: on)?|ignore|disregard)"
    r"|\bwe no longer \w+|(?:replacement|successor) (?:for|of|to)|newer version of) $"
)
# Words that would end an ADR, and in a policy are about a part of it, what may happen, or some of its readers.
_HARMLESS = tuple(
    (lazy_pattern(wording), harmless)
    for wording, harmless in (
        (r"^\W*(?:sections?|parts? \d)\b", "another"),
        (r"\bdo(?:es)?(?: not|n.t) apply(?! any| since| as of)", "is limited"),
        (rf"\bno longer appl(?:y|ies) to (?!(?:the |our )?{any_word('cautions.everyone')})(?=\w)", "is limited to "),
        (r"\bchanged (?=in|by)", "edited "),
        (r"^(?!\W*(?:please )?(?:see|read|refer|consult|use|follow)\b)(.*) instead\b", r"\1"),
        (r",(?= (?:wenn|sobald|sofern|soweit) )", ""),  # German parts a condition from its clause
        (r"(?<!est )(?<!ete )\b(?:annule|abroge) et (?=remplace (?!par))", ""),  # without its accent, it reads as ended
        (r"no longer (?:a |in )?draft", "final"),
    )
)
# "This policy explains how keys are suspended, revoked and archived", up to any more that is said of the policy.
_ITS_MATTER = lazy_pattern(
    r"(this document (?:covers|explains|describes|defines|sets out|applies to|outlines|governs|addresses|specifies)) "
    r"(?:(?![:(–—]| - |(?:, |and )?\b(?:but|that|which|it|this|now|since|no|\w+ed (?:by|in|on))\b"
    r"|(?:,|and) (?:is|was|has|should|must)\b).)*"
)
_PAST_AN_ASIDE = lazy_pattern(r"this document, [^,]+, (?=is|was|has)")
# "This policy may be changed, suspended or withdrawn", up to anything that has happened.
_FORESEEN = lazy_pattern(
    r"this document (?:(?:may|can|might|will|shall|must|should)(?! not| no longer| be (?:ignored|disregarded|considered"
    r"|treated|regarded))|is (?:reviewed|revised|updated|amended|changed|subject to))\b"
    r"(?:(?!\b(?:but|because|since|has|was|is|now)\b).)*"
)


def policy_passages(layout: Layout, names: Sequence[str]) -> Iterator[VetoPassage]:
    """Yields the places where a word of ending alone counts, and then the sentences that may name the policy.

    `names` are its title and its ids, as folded words.
    """
    for statement in layout.statements:
        yield from _stated(statement, layout)
    for line in (*layout.notices, *status_lines(layout)):
        label, _, value = line.text.replace("*", "").partition(": ")
        if value and len(label.split()) <= 3:
            yield from _labelled(label, value, layout.file_line(line.span), layout)
        elif not line.text.endswith(":"):
            yield VetoPassage(line.text, layout.file_line(line.span))
    for section in (*layout.titles, *cover_sections(layout)):
        if not _TOPICS.search(section.name):
            yield VetoPassage(section.heading, layout.file_line(section.span))
    for entry in newest_versions(layout):
        yield from (VetoPassage(cell, layout.file_line(entry.span)) for cell in entry.cells if bare(cell))
    for section in layout.sections:
        yield from _rows_of_ending(section, layout)
        yield from _sentences_about_itself(section, names, layout)


def as_said_of_a_policy(sentence: str, names: Sequence[str], *, is_first: bool) -> str:
    """Rewrites a folded sentence so that "this document" is left only where the policy itself may be what ends.

    Unless it is the first of its paragraph or in a notice, "this standard" may be one that the policy discusses.
    """

    def resolved(name: re.Match[str]) -> str:
        before, kind = sentence[: name.start()], name[0].rpartition(" ")[2]
        if not is_first and kind in _KINDS and kind not in names[0]:
            return "another"
        is_subject = is_without_subject(words_only(_CLAUSE_START.split(before)[-1]))
        return "this document" if is_subject or _ENDS_IT.search(before) else "another"

    for wording, harmless in _HARMLESS:
        sentence = wording.sub(harmless, sentence)
    for name in filter(None, names):
        if name.rpartition(" ")[2] in sentence:
            sentence = re.sub(_by_name(name, sentence), "this document", sentence)
    if _THIS.isdisjoint(bare(sentence).split()):
        return sentence
    sentence = _OWN_NAME.sub(resolved, sentence)
    sentence = _PAST_AN_ASIDE.sub(r"\g<0>this document ", sentence)
    sentence = _ITS_MATTER.sub(r"\1 things ", sentence)
    return _FORESEEN.sub("this document is foreseen ", sentence)


def _by_name(name: str, sentence: str) -> str:
    """A pattern for "The Gifts Code", "this code" or "POL-7". A title without "the" is as often its subject."""
    if name not in words_only(sentence):  # many policies share this pattern, so it is seldom compiled
        return rf"\bthis {name.split()[-1]}\b"
    whole = r"\W+".join(name.split())
    opening = "" if name[-1].isdigit() else "the "
    return rf"^\W*{opening}{whole}\b|\bthis (?:{whole}|{name.split()[-1]})\b"


def _stated(statement: Statement, layout: Layout) -> Iterator[VetoPassage]:
    if statement.label in ("status", "superseded_by") or _is_of_standing(statement.key, layout):
        yield from stated_passages(statement, layout)
    elif statement.label not in ("title", "supersedes"):
        for line in statement.lines:
            yield from _labelled(statement.key, line.text, statement.file_line, layout)


def _labelled(label: str, value: str, file_line: int, layout: Layout) -> Iterator[VetoPassage]:
    """A value counts under a label such as "Status" or "Note". Under one such as "Retention", a bare status does."""
    name = bare(spaced(label))
    if _is_of_standing(label, layout):
        yield VetoPassage(f"{label}: {value}", file_line)
    elif not _OF_ANOTHER.match(name):
        is_notice = layout.words.label(label) == "summary" or _NOTE.search(name) or bare(value) in layout.words.statuses
        if is_notice or _MAY_NAME_ITSELF.search(searchable(value)):
            yield VetoPassage(value, file_line, bool(is_notice))


def _is_of_standing(label: str, layout: Layout) -> bool:
    name = bare(spaced(label))
    is_status = layout.words.label(label) in ("status", "superseded_by") or name in layout.words.statuses
    return is_status or name in _OF_STANDING or has_ending(name, layout.words)


def _rows_of_ending(section: Section, layout: Layout) -> Iterator[VetoPassage]:
    """Yields a header's row such as "Withdrawn on | 2025-01-05"."""
    if section.tables and (section in layout.opening_sections or is_own_section(section, layout.words)):
        for rows, span in section.tables:
            for row in rows:
                if len(row) == 2 and has_ending(bare(row[0]), layout.words) and re.search(r"\d{4}|\]\(", row[1]):
                    yield VetoPassage(": ".join(row), layout.file_line(span))


def _sentences_about_itself(section: Section, names: Sequence[str], layout: Layout) -> Iterator[VetoPassage]:
    names = list(filter(None, map(bare, names)))
    lines = [TextLine(section.heading, section.span)]
    is_named = any(name in section.said for name in names) or cjk.has_cjk(section.said)
    if is_named or not section.word_set.isdisjoint(_THIS | {"update", "edit"}):
        lines += without_legend(unwrapped(section.lines, layout.words), layout.words)
    lines += [TextLine(cell, span) for rows, span in section.tables if len(rows) <= 2 for row in rows for cell in row]
    for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True):
        if ":" in line.text[:40] and _UPDATE.match(line.text):
            yield VetoPassage(line.text, layout.file_line(line.span))
        elif _may_end_it(line.text, names, layout):
            # "This policy is replaced by:", and a list.
            text = f"{line.text} {following.text}" if line.text.endswith("by:") else line.text
            yield VetoPassage(text, layout.file_line(line.span), is_notice=False, is_aside=True)


def _may_end_it(text: str, names: Sequence[str], layout: Layout) -> bool:
    """A quick test for a sentence with the policy's name and a word of ending. It spares most a closer reading."""
    said = bare(text)
    if _THIS.isdisjoint(said.split()) and not cjk.has_cjk(said) and not any(name in said for name in names):
        return False
    for sentence in map(words_only, _PLAIN_FULL_STOP.split(searchable(text))):
        if _MAY_NAME_ITSELF.search(sentence) or any(name.rpartition(" ")[2] in sentence for name in names):
            if _OTHER_SIGNS.search(sentence) or has_ending(sentence, layout.words) or cjk.has_cjk(sentence):
                return True
        elif sentence.startswith("superseded by"):
            return True
    return False
