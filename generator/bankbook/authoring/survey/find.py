"""One thing that `init` found."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bankbook.model.finding import Finding
from bankbook.system.files import relative_name


class FoundKind(StrEnum):
    """What was found, as a message calls it."""

    BANK = "Bank"
    ADRS = "ADR folder"
    POLICIES = "policy folder"
    REGISTER = "register of Exceptions"
    CATALOGUE = "Backstage catalogue"


@dataclass
class FoundSource:
    """A Source, or some of a catalogue's files."""

    sort: FoundKind
    path: str  # as the settings have it
    exclude: tuple[str, ...] = ()
    word_files: int = 0
    unknown: int = 0  # how many of its documents have no clear status
    why_off: str = ""  # if there is a reason, it is written only as a comment
    errors: tuple[Finding, ...] = ()  # those that switched it off

    @property
    def holds_decisions(self) -> bool:
        """Whether it is a Bank or an ADR folder."""
        return self.sort in (FoundKind.BANK, FoundKind.ADRS)

    @property
    def settings(self) -> dict[str, object]:
        """Its entry under `sources`. Nothing here gives a status, or publishes a Word file or a column."""
        policies = {"type": "PolicyRule", "facets": []} if self.sort is FoundKind.POLICIES else {}
        return {"path": self.path, **policies, **({"exclude": list(self.exclude)} if self.exclude else {})}


def setting_path(path: Path, folder: Path) -> str:
    """A path as the settings in `folder` name it. A leading ~ would mean a home folder there."""
    name = relative_name(path, folder)
    return f"./{name}" if name.startswith("~") else name
