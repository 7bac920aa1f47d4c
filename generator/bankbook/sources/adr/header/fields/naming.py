"""What an ADR's file name and heading say: its number, title and ids, and whether it is a record at all."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from bankbook.model.formats import stem_of
from bankbook.model.record import alias_key
from bankbook.sources.adr.words.vocabulary import PROPOSALS
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_INDEX_NAMES = phrases("names.index")
_TEMPLATE_WORDS = phrases("names.template")
_FORM_WORDS = phrases("names.kind_of_template")
_INDEX = "a README or an index"
# Only capitals count: agents.md may be a policy on sales agents.
_FOR_AGENTS = lazy_pattern(
    r"(?:AGENTS?|CLAUDE|GEMINI|QWEN|CODEX|COPILOT|CRUSH|WARP|SKILL)(?:\.local|\.override)?\.(?i:md)"
    r"|(?i:copilot-instructions\.md|.+\.(?:instructions|prompt|chatmode)\.md)"
)
TEMPLATE_TAG = lazy_pattern(r"\{\{[^{}]*\}\}\}?|\{%[^{}]*%\}|<%[^<>]*%>|\$\{[^{}]*\}")
_DATED = r"\d{4}-\d\d-\d\d"
_FILE_NUMBER = lazy_pattern(rf"(?P<prefix>(?:[A-Za-z]++[-_ .]?){{0,4}}?)(?P<number>{_DATED}|\d+)(?:[-_ .]+|$)")
_SERIES = lazy_pattern(rf"(?i)(?:^|[^a-z])(?:adrs?|madr|rfc|rfd|dr|ad|decision|record)(?:[^a-z]|$)|^(?:{PROPOSALS})-$")
# Where a form's name has its number: adr-XXXX-title, pep-NNNN, std-XXXX-standard-template.
_BLANK_NUMBER = lazy_pattern(r"(?i)(?:adr\W?)?(?:x{3,}|n{3,}|yyyy)|[a-z]+[-_](?:x{3,}|n{3,})(?:\.|[-_].*template)")
_TITLE_NUMBER = lazy_pattern(
    r"\[?(?:(?:[A-Z]+[- ]){0,2}(?i:adr|rfc(?=[ -]?\d+ ?[:.–—-])|dr|decision(?: record)?)(?:-[A-Za-z]+){0,2}"
    r"[ _#:-]{0,3}(?P<named>\d+(?:[.-]\d+(?=[\]:. -]))*)\]?[\s.:：)–—·|-]*"
    rf"|(?P<plain>{_DATED}|\d+)(?:\]\s*|\s*[.:)]\s+|[：．、]\s*|\s+[–—·|-]\s+|(?<=\d{{3}})-)"
    r"|(?P<padded>0\d+)\s+"
    r"|(?i:adr|architecture decision record|title|titre|titel|t[ií]tulo)\s*[:–—-]\s+)"
)
_HEADING_ID = lazy_pattern(r"\s*\{#[\w-]+\}$")
# "7 Use a queue" or "POL-7: Use a queue", which count only in the file of that number.
_OWN_NUMBER = lazy_pattern(r"(?:(\d+) |[A-Z]+[- ](\d+) ?[:.–—·-]+ *|[A-Z]+-(\d+) +)(?=[A-Z])")
_PLACEHOLDER = lazy_pattern(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|\W)*|(?i:title|adr)")
# Some authors fill in "[Short title]" and leave its brackets.
_FILLED_IN = lazy_pattern(
    r"(?i)\[(?!.*\b(?:title|titre|titel|t[ií]tulo|name|number|short|insert|your|here|todo|tbd)\b)([^\[\]]+ [^\[\]]+)\]"
)

_LONGEST_ALIAS = 40
# Capitals, or a number at the end, tell an id from a page's slug such as `use-http2-everywhere`.
_STATED_ALIAS = lazy_pattern(r"(?=.*[A-Za-z])(?:[A-Z0-9]+(?:[-_./][A-Z0-9]+)+|[A-Z]+ \d+|[A-Za-z][\w./-]*\d[a-z]?)")
_PREFIX = r"[A-Z][A-Z0-9]*(?:-[A-Z][A-Za-z0-9]*){0,3}"
_ALIAS_IN_NAME = lazy_pattern(
    rf"(?P<alias>(?:{_PREFIX}[-_]?\d+|[a-z]{{2,6}}-0\d+)(?:-[a-z]\d+)?)(?![.-]\d)(?=[-_ .]|$)"
)
_ALIAS_IN_TITLE = lazy_pattern(
    rf"\[?(?P<alias>{_PREFIX}[- ]?\d+(?:[.-]\d+)*)(?:\]|\s*[:–—|]|\s+-|(?<=-\d{{3}})\.?)(?:\s|$)"
)
# An ADR's plain number finds it already, and every team has an ADR 1. The others name what a document is about.
_NOT_AN_ALIAS = lazy_pattern(r"(?i)(?:m?adr|iso|iec|soc|nist|pci|fips|utf|sha|aes|tls|http|ipv|[a-z])[-_ ]?\d")


class Numbered(NamedTuple):
    """A file's name, as its number (which may be empty) and the rest."""

    number: str
    rest: str


def own_name(path: str) -> str:
    """The file's name, or its folder's if the ADR is that folder's README."""
    file = PurePosixPath(stem_of(path))
    if file.name.lower().lstrip("_") in ("readme", "index") and file.parent.name:
        return file.parent.name
    return file.name


@lru_cache(maxsize=20_000)  # history asks about the same names at every commit
def split_number(path: str) -> Numbered:
    """Splits a file's name after its number."""
    name = own_name(path)
    found = _FILE_NUMBER.match(name[:120])
    if found and (not found["prefix"] or _SERIES.search(found["prefix"]) or found["number"].startswith("0")):
        return Numbered(found["number"], name[found.end() :])
    return Numbered("", name)


def only_gains_a_number(old_path: str, new_path: str) -> bool:
    """Whether a file keeps its name but for a number that it lacked, as `0000-queues.md` and `0042-queues.md` do."""
    old, new = split_number(old_path), split_number(new_path)
    return not old.number.strip("0") and bare(old.rest) == bare(new.rest) != ""


@lru_cache(maxsize=20_000)
def why_not_a_record(path: str) -> str | None:
    """Says what a file is, if its name shows that it is no ADR."""
    file = PurePosixPath(path)
    number, rest = split_number(path)
    words, is_numbered = set(bare(rest).split()), bool(number.strip("0"))
    # "0012-prompt-template" is a decision about templates; "0000-template" and "adr-template" are forms.
    is_form = words & _TEMPLATE_WORDS and (
        words <= {"template", "adr"} or (not is_numbered and (number or words <= _TEMPLATE_WORDS | _FORM_WORDS))
    )
    in_forms_folder = not is_numbered and not _TEMPLATE_WORDS.isdisjoint(map(bare, file.parts[:-1]))
    if is_form or in_forms_folder or _BLANK_NUMBER.match(file.name):
        return "a template"
    if file.name.startswith("."):
        return "a hidden file"
    if _FOR_AGENTS.fullmatch(file.name):
        return "instructions for coding agents"
    return _INDEX if not is_numbered and bare(rest or stem_of(file.name)) in _INDEX_NAMES else None


def why_doubtful(path: str) -> str | None:
    """Says what a file may be, if an ADR could have its name too: `use-helm-template.md`, `use-queue/index.md`."""
    number, rest = split_number(path)
    if number.strip("0"):
        return None
    if not _TEMPLATE_WORDS.isdisjoint(bare(rest).split()):
        return "a template"
    return _INDEX if bare(stem_of(PurePosixPath(path).name)) in _INDEX_NAMES else None


def choose_title(written: list[str], path: str) -> tuple[str, str]:
    """Returns the first real title without its numbering (or else the file's name), and the ADR's number."""
    number, rest = split_number(path)
    for heading in written:
        candidate = _without_tags(_HEADING_ID.sub("", heading))
        own = _OWN_NUMBER.match(candidate)
        if own and number and own[own.lastindex or 0].lstrip("0") == number.lstrip("0"):
            candidate = candidate[own.end() :]
        numbering = _TITLE_NUMBER.match(candidate)
        title = candidate[numbering.end() :].strip() if numbering else candidate
        if numbering and not number:
            number = numbering["named"] or numbering["plain"] or numbering["padded"] or ""
        filled_in = _FILLED_IN.fullmatch(title[:300])
        if filled_in:
            return filled_in[1].strip(), number
        if not _PLACEHOLDER.fullmatch(title[:300]):
            return title, number
    words = " ".join(re.split(r"[-_\s]+", rest)).strip() or own_name(path) or "Untitled"
    return words[0].upper() + words[1:], number


def _without_tags(title: str) -> str:
    """A title less the template tags in it, and whatever joined them to the rest."""
    if not TEMPLATE_TAG.search(title):
        return title
    return " ".join(TEMPLATE_TAG.sub(" ", title).split()).removeprefix("'s ").strip(" -–—:|")


def aliases_of(stated: Iterable[str], path: str, titles: Iterable[str]) -> tuple[str, ...]:
    """The ids such as POL-7 that a document states, or else the one that starts its file's name or its title."""
    aliases: dict[str, str] = {}
    for written in ",".join(stated).replace("\u2011", "-").split(","):
        alias = written.strip()
        is_blank = "XX" in alias or "NNN" in alias  # as a template has it
        if len(alias) <= _LONGEST_ALIAS and _STATED_ALIAS.fullmatch(alias) and not is_blank:
            aliases.setdefault(alias_key(alias), alias)
    if aliases:
        return tuple(aliases.values())
    in_name = _ALIAS_IN_NAME.match(own_name(path)[:_LONGEST_ALIAS])
    in_titles = [_ALIAS_IN_TITLE.match(title[:_LONGEST_ALIAS]) for title in titles]
    for found in (in_name, *in_titles):
        if found and not _NOT_AN_ALIAS.match(found["alias"]):
            return (found["alias"],)
    return ()


def without_alias(title: str, aliases: tuple[str, ...]) -> str:
    """A title without the alias that starts it, since that is shown beside it."""
    found = _ALIAS_IN_TITLE.match(title)
    if found and found["alias"] in aliases:
        return title[found.end() :].strip() or title
    return title
