"""Controls, the frameworks that list them, and which Records say that they meet each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bankbook.model.record import Record, RecordType

_PIECE = re.compile(r"[0-9]+|[^\W\d_]+")
_ARTICLE = ("art", "article")
_ANNEX_ID = re.compile(r"(?P<letter>A\.?)?(?P<theme>[5-8])\.(?P<item>[0-9]+)")
_LAST_CLAUSES = {"5": 3, "6": 3, "7": 5, "8": 3}  # ISO 27001 has clauses 5.1 to 5.3, and so on


class Control(NamedTuple):
    """An item of an outside framework. A Record holds it as text: "CC6.1", or "SOC 2: CC6.1"."""

    id: str
    framework: str = ""

    @classmethod
    def of(cls, text: str) -> "Control":
        """The Control that a Record holds as this text."""
        framework, _, control_id = text.rpartition(": ")
        return cls(control_id, framework)

    def __str__(self) -> str:
        return f"{self.framework}: {self.id}" if self.framework else self.id

    @property
    def key(self) -> str:
        """Its id as it is compared."""
        return control_key(self.id)

    @property
    def is_a_number(self) -> bool:
        """Whether its id starts with a digit, as 8.3 does, and so says nothing of its framework."""
        return self.key[:1].isdigit()

    def fits(self, framework: str) -> bool:
        """Whether it may be in a framework. "ISO 27001" may be "ISO 27001:2022", which is not "ISO 27001:2013"."""
        return all(own == other for own, other in zip(pieces_of(self.framework), pieces_of(framework), strict=False))


@dataclass(frozen=True, slots=True)
class Framework:
    """The Controls that a file under `frameworks` lists."""

    name: str
    titles: dict[str, str]  # by each Control's id
    is_well_known: bool = False  # or else its name is only that of a file, and Records may call it otherwise


@dataclass(eq=False)
class Coverage:
    """One Control, with the Records that name it, whatever their standing."""

    control: Control
    title: str = ""
    listed_in: Framework | None = None
    records: list[Record] = field(default_factory=list)
    could_be_in: tuple[str, ...] = ()  # the frameworks that have its id, if its Records don't say which they mean

    @property
    def covering(self) -> list[Record]:
        """The Records that cover it while they are in force. An Exception only departs from it."""
        return [record for record in self.records if record.type is not RecordType.EXCEPTION]


class ControlMap:
    """Every Control that a framework lists or a Record names, each once, by framework and in natural order."""

    def __init__(self, records: Sequence[Record], frameworks: Iterable[Framework]) -> None:
        self.by_key: dict[str, list[Coverage]] = {}
        for framework in frameworks:
            for control_id, title in framework.titles.items():
                listed = self._add(Coverage(Control(control_id, framework.name), title, framework))
                if other_id := _other_annex_id(listed.control, framework):
                    self.by_key.setdefault(control_key(other_id), []).append(listed)

        # The fullest names first, so that a bare CC6.1 can join another Record's "SOC 2: CC6.1".
        texts = sorted({text for record in records for text in record.controls}, key=_fullest_first)
        self._by_text = {text: self._place_of(Control.of(text)) for text in texts}
        for record in records:
            for coverage in self.of(record):
                coverage.records.append(record)
        self.all = sorted(dict.fromkeys(one for same in self.by_key.values() for one in same), key=_page_order)

    def of(self, record: Record) -> list[Coverage]:
        """The Controls that a Record names, in natural order."""
        return sorted({self._by_text[text] for text in record.controls}, key=_page_order)

    def matching(self, asked: Control) -> list[Coverage]:
        """The Controls with an id, in any framework unless one is asked for."""
        same_id = self.by_key.get(asked.key, [])
        if not asked.framework:
            return same_id
        return _fitting(asked, [one for one in same_id if not one.could_be_in])

    def _add(self, coverage: Coverage) -> Coverage:
        self.by_key.setdefault(coverage.control.key, []).append(coverage)
        return coverage

    def _place_of(self, control: Control) -> Coverage:
        same_id = self.by_key.get(control.key, [])
        for one in same_id:
            if pieces_of(one.control.framework) == pieces_of(control.framework):
                return one
        fitting = _fitting(control, [one for one in same_id if not one.could_be_in])
        listed = [one for one in fitting if one.listed_in]
        if listed or (control.is_a_number and not control.framework):
            fitting = listed
        if len(fitting) == 1:
            return fitting[0]
        return self._add(Coverage(control, could_be_in=tuple(one.control.framework for one in fitting)))


def _fitting(control: Control, same_id: list[Coverage]) -> list[Coverage]:
    """Those in a Control's framework. Failing any, those of a file whose name may be any framework's."""
    fitting = [one for one in same_id if control.fits(one.control.framework)]
    if fitting or control.is_a_number:
        return fitting
    return [one for one in same_id if one.listed_in and not one.listed_in.is_well_known]


def _other_annex_id(listed: Control, framework: Framework) -> str:
    """ISO 27001's A.5.15 is often written 5.15. Gives that other id, unless it may be a clause's, as 5.1 may."""
    found = _ANNEX_ID.fullmatch(listed.id)
    if not found or not framework.name.startswith("ISO 27001"):
        return ""
    number = f"{found['theme']}.{found['item']}"
    if found["letter"]:
        return number if int(found["item"]) > _LAST_CLAUSES[found["theme"]] and number not in framework.titles else ""
    is_the_annex_alone = "5.15" in framework.titles and "4.1" not in framework.titles
    return f"A.{number}" if is_the_annex_alone and f"A.{number}" not in framework.titles else ""


def pieces_of(text: str) -> list[str]:
    """A text's words and numbers, in lower case and without leading zeros. The portal's controls.js does the same."""
    return [piece.lstrip("0") or "0" for piece in _PIECE.findall(text.lower())]


def control_key(control_id: str) -> str:
    """An id as it is compared, so that AC-2(1), AC-02(01) and ac-2.1 are one, and CC6.1 is not CC6.10."""
    pieces = pieces_of(control_id)
    if len(pieces) > 1 and pieces[0] in _ARTICLE:
        del pieces[0]
    return ".".join(pieces)


def controls_in_words(record: Record) -> str:
    """A Record's Controls on one line, with each framework named once: "SOC 2 CC6.1, CC6.2; PCI DSS 8.3.6"."""
    ids: dict[str, list[str]] = {}
    for control in sorted(map(Control.of, record.controls), key=_natural_order):
        ids.setdefault(control.framework, []).append(control.id)
    return "; ".join(f"{framework} {', '.join(its_ids)}".strip() for framework, its_ids in ids.items())


def _fullest_first(text: str) -> tuple[int, str]:
    return -len(pieces_of(Control.of(text).framework)), text


def _natural_order(control: Control) -> tuple[bool, list[str], list[str]]:
    padded = [piece.zfill(12) if piece.isdigit() else piece for piece in control.key.split(".")]
    return not control.framework, pieces_of(control.framework), padded


def _page_order(coverage: Coverage) -> tuple[object, ...]:
    """The frameworks of the settings come first, and Controls of no stated framework last."""
    return not coverage.listed_in, *_natural_order(coverage.control)
