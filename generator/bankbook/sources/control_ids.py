"""Reads the ids of Controls, and the names of their frameworks, as people write them."""

import re
from collections.abc import Iterable

from bankbook.model.controls import Control, pieces_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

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
    "NIST": "nist",
    "PCI DSS": rf"pci(?:{_GAP}dss)?",
    "HIPAA": "hipaa",
    "HITRUST": rf"hitrust(?:{_GAP}csf)?",
    "CIS": rf"cis(?:{_GAP}(?:critical security )?controls)?",
    "OWASP ASVS": rf"(?:owasp{_GAP})?asvs",
    "NIS2": rf"nis{_GAP}2",
    "GDPR": r"(?:(?:eu|uk) )?gdpr|dsgvo|rgpd",
    "FedRAMP": "fedramp",
    **{name: name for name in ("CMMC", "DORA", "GLBA", "HITECH", "CCPA", "SOX", "COBIT", "TISAX")},
}
_NAME = lazy_pattern(rf"(?i)(?<![a-z])(?:{'|'.join(_FRAMEWORKS.values())})(?![a-uw-z]|v(?!\d))")
# A plain 4.0 is a version, since no framework numbers an item 0.
_VERSION = lazy_pattern(
    r"[\s_:-]*\(?(?:(?P<year>20[0-3]\d)|(?i:rev(?:ision)?\.?[ _-]?|r)(?P<revision>\d)"
    r"|(?:v|[Vv]ersion |(?=\d\.0|[\d.]{3,5}: \d+\.))(?P<number>\d\d?(?:\.\d)*))(?!\.?\d)\)?"
)
_FILLER = lazy_pattern(
    r"(?i)^(?:[\s:(\[§*_\"'–—-]|annex(?: a(?=[\s:]))?|(?:controls?|clauses?|requirements?|req\.?|sections?|criteria"
    r"|type (?:ii?|[12])|(?:security|privacy) rule|\d\d? (?:c\.?f\.?r|u\.?s\.?c)\.?(?: part)?|20[0-3]\d)(?=[\s:]))+"
)
# Letters and then a number, as in CC6.1 and PR.AC-1, or numbers with dots, as in 8.3.6 and 01.a.
_ID = lazy_pattern(
    r"(?:(?i:art(?:icle|\.)?) ?\d+|(?:CC )?\d{1,4}(?=[.(]\w)|(?!v\d)[A-Za-z][A-Za-z&._-]{0,15}\d+[A-Za-z]?)"
    r"(?:[._-][A-Za-z0-9]{1,8}|\([A-Za-z0-9]{1,4}\)| \(\d\d?\)){0,10}+(?<!\.x)(?![\w%+])"
)
_WHOLE_NUMBER = lazy_pattern(r"\d\d?(?![\w.%+-])")
# The end of a range may leave out the letters, as in CC6.1-6.3.
_RANGE = lazy_pattern(
    r"(?!\d+[^\d.])(?P<stem>[A-Za-z.-]{0,10}(?P<numbers>(?:\d+\.){1,4})?)(?P<first>\d{1,3})"
    r" ?(?:[–—-]|to) ?(?:(?P=stem)|(?P=numbers))(?P<last>\d{1,3})\b"
)
_OWN_NAME = lazy_pattern(r"(?P<name>[^\W\d_][^:()]{0,39}):")
_SEPARATOR = lazy_pattern(r"[,;|·•]|(?i:(?<!iso)(?<!\bn)/)| and |(?<=[\d)]) (?=[A-Z]{0,3}\.?\d+\.\d|[A-Z]{2}-\d)")
_NOT_MET = lazy_pattern(
    r"(?i)\bnot (?:yet )?(?:applicable|covered|met|addressed|implemented|started|in scope)|\bout of scope\b"
    r"|\bn/a\b|^planned$|\((?:planned|gap|excluded|todo)\)"
)
# As the whole of a status, a key or a heading, these say so too. Within a description they may mean anything.
_UNMET_STATUS = lazy_pattern(
    r"no|not\b.*|non \w+|none|false|off|n ?a|(?:known |open )?gaps?|unmet|missing|planned|future|pending|to ?do|tb[cd]"
    r"|in progress|out of scope|exclu(?:ded|sions)"
)
_CROSSES = frozenset("❌✗✘✖☐")
_EXCEPT = lazy_pattern(r"(?i)\b(?:except(?: for)?|excluding|but not|other than)\b([^;|·•]*)")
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
    found = _controls_in(_EXCEPT.sub("", text), framework)
    excepted = {one.key for rest in _EXCEPT.findall(text) for one in _controls_in(rest, framework)}
    return [one for one in found if one.key not in excepted]


def _controls_in(text: str, framework: str) -> list[Control]:
    is_of_annex_a = "annex a" in text.lower() and "clause" not in text.lower()
    found: list[Control] = []
    for item in _SEPARATOR.split(text):
        named, rest = _split_item(item)
        framework = named or framework
        ids = _ids_at_start(rest, framework)
        if not ids and not named and any(map(str.isdigit, rest)):
            framework = ""  # as in "KVKK md. 12, 13", it may go on with a framework that isn't known here
        if is_of_annex_a and framework.startswith("ISO"):  # its letter tells an item from the clause with its number
            ids = [re.sub(r"^(?=\d)", "A.", one) for one in ids]
        if not says_not_met(item):
            found += (Control(one, framework) for one in ids)
    return found


def controls_as_listed(values: Iterable[str]) -> list[Control]:
    """Reads the items of a list that holds only Controls. One that has no id of a usual shape is taken as it stands."""
    found = []
    for value in values:
        in_value = controls_in(value)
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


def is_unmet_status(text: str) -> bool:
    """Whether a Control's status, or a key or a heading above some, is one such as "Gap", "No" or "not_applicable"."""
    status = re.split(r"[(:,;–—]| - ", text[:200])[0]
    return bool(_UNMET_STATUS.fullmatch(bare(spaced(status)))) or not _CROSSES.isdisjoint(text)


def _is_only_a_name(value: str) -> bool:
    return value.lower() in ("true", "false", "none", "tbd", "tbc", "todo") or bool(_NAME.fullmatch(value))


def _framework_at(text: str, place: int) -> tuple[str, int]:
    """The well-known framework that is named at a place, if any, and where its name and version end."""
    found = _NAME.match(text, place)
    if not found:
        return "", place
    name = _usual_name(found[0])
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


def _usual_name(written: str) -> str:
    for name, spellings in _FRAMEWORKS.items():
        if found := re.fullmatch(spellings, written, re.IGNORECASE):
            return name.format(*found.groups())
    return written


def _split_item(item: str) -> tuple[str, str]:
    """The framework that an item starts with, if any, and what follows the words that lead up to its id."""
    rest = _FILLER.sub("", item)
    name, end = _framework_at(rest, 0)
    is_own_id = rest[:end].isalpha() and re.match(r"-\d+(?![\w.(])", rest[end:])  # as PCI-01 is, unlike PCI-8.3
    if name and not is_own_id:
        return name, _FILLER.sub("", rest[end:])
    own = _OWN_NAME.match(rest)
    if own and not _ID.match(rest):
        after = _FILLER.sub("", rest[own.end() :])
        if _ID.match(after):
            return framework_in(own["name"]) or own["name"].strip(), after
    return "", rest


def _ids_at_start(text: str, framework: str) -> list[str]:
    """The id that a text starts with, or each one of a range. A whole number is an id only in a framework."""
    run = _RANGE.match(text)
    if run and 0 < int(run["last"]) - int(run["first"]) < _LONGEST_RANGE:
        numbers = range(int(run["first"]), int(run["last"]) + 1)
        return [run["stem"] + str(number).zfill(len(run["first"])) for number in numbers]
    found = _ID.match(text) or (framework and _WHOLE_NUMBER.match(text))
    if not found or (found[0].isalnum() and re.match(" [a-z]", text[found.end() :])):  # as in "S3 buckets"
        return []
    return [found[0].replace(" (", "(")]
