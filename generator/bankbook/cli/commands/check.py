"""The command `check`, which holds a repo to the Checks of the Records that bind it."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from bankbook.checks import for_people, for_programs
from bankbook.checks.judge import judge
from bankbook.checks.outcomes import RepoVerdict
from bankbook.checks.repo_files import RepoFiles
from bankbook.checks.scans import read_scans, report_files
from bankbook.checks.wording import Explained, closing_lines, explained, headline
from bankbook.cli import options
from bankbook.cli.asking import provider_for
from bankbook.cli.terminal import handling_errors, note
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.standing import caveats
from bankbook.outputs.rules.audience import Audience
from bankbook.system.clock import today
from bankbook.system.git import checkout_around

Format = Literal["text", "json", "github", "sarif", "gitlab"]


def check(
    site: options.Site = None,
    repo: options.OwnRepo = None,
    sarif: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A scanner's SARIF report, or a folder of them. May be repeated."),
    ] = None,
    changed: Annotated[
        str | None, typer.Option(metavar="BASE", help="Judge only the files that differ from a branch or commit.")
    ] = None,
    as_of: options.AsOf = None,
    allow_unchecked: Annotated[
        bool, typer.Option("--allow-unchecked", help="Don't fail for a Check that could not be run.")
    ] = False,
    output: Annotated[Format, typer.Option("--format", help="How to print the verdict.")] = "text",
) -> None:
    """Hold this repo to the Checks of the Records that bind it.

    It exits 1 for a breach that no Exception relieves, and for a Check that could not be run.

    Example: bankbook check --site https://acme.github.io/bank/ --sarif ruff.sarif --changed origin/main
    """
    own = checkout_around(Path.cwd(), repo)
    if not own.root:
        raise UsageError("this folder is not in a git checkout; run `bankbook check` in the repo that it is to judge")
    if not (own.repo or "").strip():
        raise BankbookError("this checkout has no origin that names its repo; give --repo ORG/REPO")
    audience = _audience(site, own.repo, as_of or today())
    reports = report_files(sarif or ())
    files = RepoFiles(own.root, changed, reports)
    scans = read_scans(reports, files)
    verdict = judge(audience, files, scans, allows_unchecked=allow_unchecked)
    note(*audience.notes)
    with handling_errors():  # here too, or a pipe that closes early would end the command with 0
        _print(verdict, explained(audience, verdict), files, output)
    if verdict.fails:
        raise typer.Exit(1)


def _audience(site: str | None, repo: str | None, day: dt.date) -> Audience:
    """The repo with today's rules. An old copy of the site could lack a new rule, or hold a withdrawn Exception."""
    provider = provider_for(site)
    index = provider.current()
    if provider.warning:
        cause = provider.warning
        raise BankbookError(f"could not load the current rules, so nothing was checked; try again later. {cause}")
    return Audience.of(index, day, repo, (), caveats(day, today()))


def _print(verdict: RepoVerdict, sections: list[Explained], files: RepoFiles, output: Format) -> None:
    match output:
        case "text":
            print(for_people.as_text(verdict, sections))
        case "github":
            print(for_people.for_github(verdict, sections))
        case "json":
            _print_data(for_programs.as_rows(verdict), verdict)
        case "gitlab":
            _print_data(for_programs.as_code_quality(verdict, sections, files.stand_in()), verdict)
        case "sarif":
            if sum(len(one.outcome.hits) for one in sections) > for_programs.MOST_SARIF_RESULTS:
                note(f"The report has only the gravest {for_programs.MOST_SARIF_RESULTS:,}, as GitHub takes no more.")
            _print_data(for_programs.as_sarif(verdict, sections, files.stand_in()), verdict)


def _print_data(data: object, verdict: RepoVerdict) -> None:
    """Prints JSON, and gives the verdict on stderr."""
    note(headline(verdict), *closing_lines(verdict))
    # Not `print_json`, which takes several times as long to indent thousands of findings.
    print(msgspec.json.format(msgspec.json.encode(data), indent=2).decode())
