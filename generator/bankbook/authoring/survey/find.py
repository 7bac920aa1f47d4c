"""One thing that `init` found."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from bankbook.model.finding import Finding
from bankbook.model.formats import DocumentFormat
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
    formats: dict[DocumentFormat, int] = field(default_factory=dict)  # counts of the files that need a setting
    strays: tuple[str, ...] = ()  # documents in no policy folder that look like policies
    unknown: int = 0  # how many of its documents have no clear status
    why_off: str = ""  # if there is a reason, it is written only as a comment
    errors: tuple[Finding, ...] = ()  # those that switched it off
    name: str = ""  # only where the default would not last

    @property
    def holds_decisions(self) -> bool:
        """Whether it is a Bank or an ADR folder."""
        return self.sort in (FoundKind.BANK, FoundKind.ADRS)

    @property
    def settings(self) -> dict[str, object]:
        """Its entry under `sources`. Nothing here gives a status, or publishes a column or an ADR's attachment."""
        settings: dict[str, object] = {"path": self.path}
        if self.name:
            settings["name"] = self.name
        if self.sort is FoundKind.POLICIES:
            settings |= {"type": "PolicyRule", "facets": []}
            settings |= {one.setting: True for one in self.formats}
        if self.exclude:
            settings["exclude"] = list(self.exclude)
        return settings


def setting_path(path: Path, folder: Path) -> str:
    """A path as the settings in `folder` name it. A leading ~ would mean a home folder there."""
    name = relative_name(path, folder)
    return f"./{name}" if name.startswith("~") else name
