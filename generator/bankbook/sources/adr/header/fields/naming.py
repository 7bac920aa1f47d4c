"""What an ADR's file name and heading say: its number, its title, and whether it is a record at all."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from bankbook.sources.adr.words.cjk_words import TEMPLATE_WORDS
from bankbook.sources.adr.words.vocabulary import PROPOSALS, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_INDEX_NAMES = phrases(
    "readme, index, toc, summary, contents, table of contents, sidebar, changelog, contributing, license"
)
_TEMPLATE_WORDS = {
    "template",
    "templates",
    "modele",
    "gabarit",
    "vorlage",
    "plantilla",
    "modelo",
    "skeleton",
    *TEMPLATE_WORDS,
}
_FORM_WORDS = set(
    phrases(
        """adr, madr, decision, record, short, long, full, minimal, bare, simple, new, standard, policy, rfc, proposal,
        enhancement, pep, kep, tep, oep, eip"""
    )
)
_INDEX = "a README or an index"
_DATED = r"\d{4}-\d\d-\d\d"
_FILE_NUMBER = lazy_pattern(rf"(?P<prefix>(?:[A-Za-z]+[-_ .]?){{0,4}}?)(?P<number>{_DATED}|\d+)(?:[-_ .]+|$)")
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
_PLACEHOLDER = lazy_pattern(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|\W)*|(?i:title|adr)")
# Some authors fill in "[Short title]" and leave its brackets.
_FILLED_IN = lazy_pattern(
    r"(?i)\[(?!.*\b(?:title|titre|titel|t[ií]tulo|name|number|short|insert|your|here|todo|tbd)\b)([^\[\]]+ [^\[\]]+)\]"
)


class Numbered(NamedTuple):
    """A file's name, as its number (which may be empty) and the rest."""

    number: str
    rest: str


def own_name(path: str) -> str:
    """The file's name, or its folder's if the ADR is that folder's README."""
    file = PurePosixPath(path)
    return (file.stem.lower().lstrip("_") in ("readme", "index") and file.parent.name) or file.stem


def split_number(path: str) -> Numbered:
    """Splits a file's name after its number."""
    name = own_name(path)
    found = _FILE_NUMBER.match(name[:120])
    if found and (not found["prefix"] or _SERIES.search(found["prefix"]) or found["number"].startswith("0")):
        return Numbered(found["number"], name[found.end() :])
    return Numbered("", name)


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
    return _INDEX if not is_numbered and bare(rest or file.stem) in _INDEX_NAMES else None


def why_doubtful(path: str) -> str | None:
    """Says what a file may be, if an ADR could have its name too: `use-helm-template.md`, `use-queue/index.md`."""
    number, rest = split_number(path)
    if number.strip("0"):
        return None
    if not _TEMPLATE_WORDS.isdisjoint(bare(rest).split()):
        return "a template"
    return _INDEX if bare(PurePosixPath(path).stem) in _INDEX_NAMES else None


def choose_title(written: list[str], path: str) -> tuple[str, str]:
    """Returns the first real title without its numbering (or else the file's name), and the ADR's number."""
    number, rest = split_number(path)
    for candidate in (re.sub(r"\s*\{#[\w-]+\}$", "", one) for one in written):
        if number.isdigit():  # "7 Use a queue" in 0007, but not "3 tiers"
            candidate = re.sub(
                rf"^(?:0*{int(number)} |[A-Z]+[- ]0*{int(number)} ?[:.–—·-]+ *|[A-Z]+-0*{int(number)} +)(?=[A-Z])",
                "",
                candidate,
            )
        numbering = _TITLE_NUMBER.match(candidate)
        title = candidate[numbering.end() :].strip() if numbering else candidate
        if numbering and not number:
            number = numbering["named"] or numbering["plain"] or numbering["padded"] or ""
        if filled_in := _FILLED_IN.fullmatch(title[:300]):
            return filled_in[1].strip(), number
        if not _PLACEHOLDER.fullmatch(title[:300]):
            return title, number
    words = " ".join(re.split(r"[-_\s]+", rest)).strip() or own_name(path) or "Untitled"
    return words[0].upper() + words[1:], number
