"""Reads the ids of Controls, and the names of their frameworks, as people write them."""

import re
from collections.abc import Iterable, Iterator

from bankbook.model.controls import Control, pieces_of
from bankbook.text.patterns import lazy_pattern

_GAP = r"[\s_./-]*"
_TSC = "(?:tsc|trust services? criteria)"
_NIST = rf"(?:nist{_GAP})?(?:(?:sp|special publication){_GAP})?"
# The usual name of each well-known framework, and the ways in which it is written. `{}` stands for a number in it.
_FRAMEWORKS = {
    "SOC 2": rf"(?:aicpa{_GAP})?(?:soc{_GAP}(?:2|ii)(?:{_GAP}{_TSC})?|{_TSC})",
    "ISO {}": rf"iso{_GAP}(?:(?:iec|sae){_GAP})?(\d{{4,5}})",
    "ISO": "iso",
    "NIST 800-{}": rf"{_NIST}800{_GAP}(53|171|172|218)a?",
    "NIST CSF": rf"nist{_GAP}(?:csf|cybersecurity framework)",
    "NIST AI RMF": rf"nist{_GAP}ai{_GAP}rmf",
    "NIST": "nist",
    "PCI DSS": rf"pci(?:{_GAP}dss)?",
    "HIPAA": "hipaa",
    "HITRUST": rf"hitrust(?:{_GAP}csf)?",
    "CIS": rf"cis(?:{_GAP}(?:critical security )?controls)?",
    "CSA CCM": rf"(?:csa{_GAP})?ccm",
    "OWASP ASVS": rf"(?:owasp{_GAP})?asvs",
    "NIS2": rf"nis{_GAP}2",
    "GDPR": r"(?:(?:eu|uk) )?gdpr|dsgvo|rgpd",
    "FedRAMP": "fedramp",
    **{name: name for name in ("CMMC", "DORA", "GLBA", "HITECH", "CCPA", "SOX", "COBIT", "TISAX")},
}
_NAME = lazy_pattern(
    "(?<![a-z])(?:" + "|".join(f"(?P<_{place}>{written})" for place, written in enumerate(_FRAMEWORKS.values())) + ")"
    r"(?![a-uw-z]|v(?!\d))",
    re.IGNORECASE,
)
# A plain 4.0 is a version, since no framework numbers an item 0.
_VERSION = lazy_pattern(
    r"[\s_:-]*\(?(?:(?P<year>20[0-3]\d)|(?i:rev(?:ision)?\.?[ _-]?|r)(?P<revision>\d)"
    r"|(?:v|[Vv]ersion |(?=\d\.0|[\d.]{3,5}: \d+\.))(?P<number>\d\d?(?:\.\d)*))(?!\.?\d)\)?"
)
_LEAD_WORDS = r"controls?|clauses?|requirements?|req\.?|sections?|criteri(?:a|on)|safeguards?"
_FILLER = lazy_pattern(
    rf"(?i)(?:[\s:(\[§*_\"'–—-]|(?:{_LEAD_WORDS})(?=[\s:])|clause\.|annex(?: a(?=\s+[a-z]|\s*[:(]))?"
    r"|(?:type (?:ii?|[12])|(?:security|privacy) rule|and|\d\d? (?:c\.?f\.?r|u\.?s\.?c)\.?(?: part)?|20[0-3]\d)(?=[\s:]))*"
)
_ID = lazy_pattern(
    r"(?:(?i:art(?:icle|\.)?) ?|(?:CC|A) (?=\d+\.\d))?"
    r"[A-Za-z0-9][A-Za-z0-9&]{0,11}(?:[._-][A-Za-z0-9]{1,8}|\([A-Za-z0-9]{1,4}\)| \(\d\d?\)){0,10}(?![\w%+])"
)
# Letters and then a number, as in CC6.1 and PR.AC-1, or numbers with dots, as in 8.3.6 and 01.a.
_SHAPE_OF_AN_ID = lazy_pattern(r"(?i)(?!v\d+\.0)[a-z][a-z&. _-]*\d.*(?<!\.x)|\d{1,4}[.(][\da-z].*(?<!\.x)")
_RANGE_MARK = lazy_pattern(r"\s*[–—]\s*|\s+(?:-|to|through)\s+|\.\.")
_LAST_NUMBER = lazy_pattern(r"(?P<stem>.*?)(?P<number>\d+)")
_OWN_NAME = lazy_pattern(r"(?P<name>[^\W\d_][^:,;|·•()]{0,39}):(?!//)")
_SEPARATOR = lazy_pattern(r"[,;|·•/\n]|\s(?:and|&|\+)\s")
_SPACE = lazy_pattern(" ")
_ANNEX_ALONE = lazy_pattern(r"(?i)(?!.*clause).*\bannex a\b")
_NOT_MET = lazy_pattern(
    r"(?i)\bn/a\b|\bnot (?:yet )?(?:applicable|covered|met|addressed|implemented|started)|^planned$|\(planned\)"
)
_LONGEST_RANGE = 50
_LONGEST_TEXT = 5_000


def framework_in(text: str) -> str:
    """The usual name of the one well-known framework that some words name, with its version. Otherwise nothing."""
    names = [_framework_at(text, found.start())[0] for found in _NAME.finditer(text[:300])]
    if len({pieces_of(name)[0] for name in names}) != 1:
        return ""
    return max(names, key=len)


def without_frameworks(text: str) -> str:
    """Some words, less the names of well-known frameworks."""
    return _NAME.sub(" ", text)


def controls_in(text: str, framework: str = "") -> list[Control]:
    """Reads a list such as "SOC 2 CC6.1 to CC6.3; ISO 27001: A.5.15 (Access control)".

    An id counts only at the start of an item, so a number in a description is never one.
    """
    text = text[:_LONGEST_TEXT]
    found: list[Control] = []
    place = 0
    while place < len(text):
        start = place
        framework, place = _framework_before_ids(text, place, framework)
        ids, place = _ids_at(text, place, is_led=bool(framework or text[start:place].strip()))
        separator = _SEPARATOR.search(text, place)
        if ids and _NAME.match(text, place + 1):
            separator = _SPACE.match(text, place) or separator
        end = separator.start() if separator else len(text)
        rest = text[place:end]
        if not says_not_met(text[place : end + 2]) and not says_not_met(rest):
            in_brackets = framework_in(rest) if rest.lstrip().startswith("(") else ""
            found += (Control(one, framework or in_brackets) for one in ids)
        if not ids and _SHAPE_OF_AN_ID.fullmatch(rest):
            framework = ""  # as in "KVKK md. 12, 13", it goes on with a framework that isn't known here
        place = separator.end() if separator else len(text)
    return list(map(_in_annex, found)) if _ANNEX_ALONE.match(text) else found


def controls_as_listed(values: Iterable[str], framework: str = "") -> list[Control]:
    """Reads the items of a list that holds only Controls. One that has no id of a usual shape is taken as it stands."""
    found = []
    for value in values:
        in_value = controls_in(value, framework)
        if not in_value and pieces_of(value) and not says_not_met(value) and not _is_only_a_name(value):
            in_value = [Control.of(value[:100].strip(": "))]
        found += in_value
    return found


def as_texts(controls: Iterable[Control]) -> tuple[str, ...]:
    """Controls as a Record holds them. One that is given twice is kept under the fuller name of its framework."""
    by_key: dict[str, list[Control]] = {}
    for control in controls:
        same_id = by_key.setdefault(control.key, [])
        twin = next((one for one in same_id if control.fits(one.framework)), None)
        if twin is None:
            same_id.append(control)
        elif len(control.framework) > len(twin.framework):
            same_id[same_id.index(twin)] = control
    return tuple(str(control) for same_id in by_key.values() for control in same_id)


def says_not_met(text: str) -> bool:
    """Whether some words beside a Control say that it is not met."""
    return bool(_NOT_MET.search(text))


def _in_annex(control: Control) -> Control:
    """Gives an item of ISO's Annex A its letter, by which it differs from the clause with its number."""
    number = control.id.removeprefix("A ")
    if number[0].isdigit() and control.fits("ISO 27001"):
        return control._replace(id=f"A.{number}")
    return control


def _is_only_a_name(value: str) -> bool:
    return value.lower() in ("true", "false", "none", "tbd", "tbc", "todo") or bool(_NAME.fullmatch(value))


def _framework_at(text: str, place: int) -> tuple[str, int]:
    """The well-known framework that is named at a place, if any, and where its name and version end."""
    found = _NAME.match(text, place)
    if not found or not found.lastgroup or not found.lastindex:
        return "", place
    name = list(_FRAMEWORKS)[int(found.lastgroup[1:])]
    if "{}" in name:
        name = name.format(found[found.lastindex + 1])
    version = _VERSION.match(text, found.end())
    if not version:
        return name, found.end()
    if version["revision"]:
        name += f" Rev {version['revision']}"
    elif version["number"]:
        name += f" v{version['number']}"
    elif name.startswith("ISO "):  # its editions give one id to different Controls
        name += f":{version['year']}"
    return name, version.end()


def _framework_before_ids(text: str, place: int, framework: str) -> tuple[str, int]:
    """Passes over the words that lead up to an item's id, and gives the framework that then holds."""
    place = _after_filler(text, place)
    name, end = _framework_at(text, place)
    # A name that runs on into an id, as in CCM-01, is a part of that id.
    if name and not re.match(r"-\d+(?![\d.])", text[end : end + 6]):
        framework, place = name, _after_filler(text, end)
    own = _OWN_NAME.match(text, place)
    if not own or _SHAPE_OF_AN_ID.fullmatch(own["name"].split()[0]):
        return framework, place
    ids, _ = _ids_at(text, _after_filler(text, own.end()))
    if ids:
        # After a framework's name, such a label is only one of its parts, as in "SOC 2: Security: CC6.1".
        framework = name or framework_in(own["name"]) or own["name"].strip()
        place = _after_filler(text, own.end())
    return framework, place


def _after_filler(text: str, place: int) -> int:
    filler = _FILLER.match(text, place)
    return filler.end() if filler else place


def _ids_at(text: str, place: int, *, is_led: bool = False) -> tuple[list[str], int]:
    """The ids that stand together at a place, and where they end. A whole number is one only if words lead up to it."""
    ids: list[str] = []
    start = place
    while found := _ID.match(text, start):
        written = found[0].replace(" (", "(")
        if ids and pieces_of(written)[0] != pieces_of(ids[0])[0]:
            break
        is_in_a_phrase = written.isalnum() and re.match(r" (?!and |to )[a-z]", text[found.end() : found.end() + 5])
        if is_in_a_phrase or not (_SHAPE_OF_AN_ID.fullmatch(written) or (is_led and re.fullmatch(r"\d\d?", written))):
            break  # as in "S3 buckets" and "93 controls"
        place = found.end()
        mark = _RANGE_MARK.match(text, place)
        last = _ID.match(text, mark.end()) if mark else None
        between = list(_range(written, last[0])) if last else []
        if last and between:
            place = last.end()
        ids += between or _hyphenated_range(written) or [written]
        if text[place : place + 1] != " ":
            break
        start = place + 1
    return ids, place


def _hyphenated_range(written: str) -> list[str]:
    """The ids of a range such as CC6.1-CC6.8. Both ends must be whole, since an id may hold a hyphen too."""
    for hyphen in re.finditer("-", written):
        first, last = written[: hyphen.start()], written[hyphen.end() :]
        if not last.isdigit() and (between := list(_range(first, last))):
            return between
    return []


def _range(first: str, last: str) -> Iterator[str]:
    """Each id from one to another, if they differ only in their last numbers. The last may lack its letters."""
    start, end = _LAST_NUMBER.fullmatch(first), _LAST_NUMBER.fullmatch(last)
    if not start or not end or not end["stem"] or not start["stem"].endswith(end["stem"]):
        return
    numbers = range(int(start["number"]), int(end["number"]) + 1)
    if 1 < len(numbers) <= _LONGEST_RANGE:
        yield from (f"{start['stem']}{number:0{len(start['number'])}}" for number in numbers)
