"""Arguments that several commands take."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

import typer

from bankbook.model.record import RecordType
from bankbook.text.dates import DateError, parse_date


def _day(text: str) -> dt.date:
    try:
        return parse_date(text)
    except DateError as reason:
        raise typer.BadParameter(f"{text} {reason}") from None


def address(text: str) -> str:
    """Parses an option's value as a web address."""
    from bankbook.settings.schema import web_address  # its models are slow to build, and most commands need none

    try:
        return web_address(text)
    except ValueError as reason:
        raise typer.BadParameter(str(reason)) from None


def record_type(text: str) -> RecordType:
    """Parses an option's value as a Record type, ignoring case, hyphens and underscores."""
    wanted = text.lower().replace("-", "").replace("_", "")
    for one in RecordType:
        if one.lower() == wanted:
            return one
    raise typer.BadParameter(f"{text} is not one of {', '.join(RecordType)}")


def day_option(words: str, *names: str) -> typer.models.OptionInfo:
    """Makes an option that takes a date, with `words` as its help."""
    option: typer.models.OptionInfo = typer.Option(*names, parser=_day, metavar="DATE", help=words)
    return option


Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Sources. Default: those in mkdocs.yml, else the Bank around this folder."),
]
AsOf = Annotated[dt.date | None, day_option("The day to judge standing by. Default: today in UTC.")]
At = Annotated[dt.date | None, day_option("A past day: answer from the Sources as git had them at its end, in UTC.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
FindingsFormat = Annotated[Literal["text", "json", "github"], typer.Option("--format", help="How to print findings.")]
Site = Annotated[str | None, typer.Option(metavar="DIR|URL", help="A built site to read. Default: read the Sources.")]
BuiltSite = Annotated[Path, typer.Option(metavar="DIR", help="The built site.")]
Facets = Annotated[list[str] | None, typer.Option("--facet", metavar="PREFIX:VALUE", help="A Facet. May be repeated.")]
Repos = Annotated[
    list[str] | None, typer.Option("--repo", metavar="ORG/REPO", help="A Consumer repo. May be repeated.")
]
OwnRepo = Annotated[
    str | None, typer.Option("--repo", metavar="ORG/REPO", help="A Consumer repo. Default: the git origin.")
]
Owners = Annotated[list[str] | None, typer.Option("--owner", metavar="NAME", help="A team or person. May be repeated.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and change nothing.")]
Bank = Annotated[Path | None, typer.Option(metavar="DIR", help="The Bank to write in, if there are several.")]
AllowRawText = Annotated[
    bool, typer.Option("--allow-raw-text", help="Take LTM-CLINE's summaries, which are raw conversation.")
]
