"""The audit command."""

import datetime as dt
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.cli.document_file import write_document
from bankbook.cli.terminal import note
from bankbook.model.controls import ControlMap, Coverage
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.history import ALL_HISTORY, History
from bankbook.model.standing import Period
from bankbook.outputs.digest.audit import Audit
from bankbook.outputs.evidence.files import evidence_file
from bankbook.outputs.evidence.period import AuditPeriod
from bankbook.outputs.index import queries
from bankbook.outputs.index.past import index_at
from bankbook.outputs.index.reader import Index
from bankbook.system.clock import today
from bankbook.system.files import write_atomically
from bankbook.text.words import did_you_mean


def audit(
    out: Annotated[Path, typer.Option(metavar="FILE", help="For a period, .xlsx or .csv. For a day, .docx or .txt.")],
    first: Annotated[dt.date | None, options.day_option("The period's first day.", "--from")] = None,
    last: Annotated[dt.date | None, options.day_option("Its last day. Default: today.", "--to")] = None,
    at: Annotated[dt.date | None, options.day_option("One day, as git had it at its end in UTC.")] = None,
    repos: options.Repos = None,
    facets: options.Facets = None,
    controls: Annotated[
        list[str] | None, typer.Option("--control", metavar="ID", help="A Control, such as CC6.1. May be repeated.")
    ] = None,
    site: options.Site = None,
) -> None:
    """Write the evidence for an audit period, or what bound on one day.

    Without --repo or --facet, it is for the whole organisation.

    Example: bankbook audit --from 2026-01-01 --to 2026-12-31 --out evidence.xlsx
    """
    names = list(map(queries.repo_named, repos or ()))
    if at and not (first or last or controls):
        if out.suffix.lower() not in (".txt", ".docx"):
            raise UsageError("with --at, --out must end in .txt or .docx; for a workbook, use --from and --to")
        answer(site, None, partial(_audit_a_day, out, at, names, facets or ()))
    elif first and not at:
        if out.suffix.lower() not in (".xlsx", ".csv"):
            raise UsageError("with --from, --out must end in .xlsx or .csv; for a document on one day, use --at")
        days = Period(first, last or today())
        if first > today():
            raise UsageError(f"{first} has not come yet, so it has no history; give an earlier day for --from")
        if first > days.last:
            raise UsageError(f"--to, {last}, is before --from, {first}; swap them")
        answer(site, None, partial(_audit_a_period, out, days, names, facets or (), controls or ()))
    else:
        raise UsageError("give a period with --from and --to, which --control may narrow, or else one day with --at")


def _audit_a_day(
    out: Path, day: dt.date, repos: list[str], facets: Sequence[str], index: Index, now: dt.date, caveats: list[str]
) -> None:
    then, history = index_at(index, day, now), index.history(ALL_HISTORY)
    _check_repos(repos, index, history)
    notes = list(then.past_notes[1:])
    asked = queries.scope_of_facets(then, facets, notes)
    scope = asked | queries.facets_of_repos(then.catalog, repos, notes)
    if not (repos or facets):
        scope = history.facets
    through = max(day, _last_known_day(index, now))
    made = Audit(then.edition_on(day), history, through, repos, scope, asked, notes)
    write_document(out, made.blocks())
    note(then.past_notes[0], *notes, f"Wrote {out}.", *caveats)


def _audit_a_period(
    out: Path,
    asked: Period,
    repos: list[str],
    facets: Sequence[str],
    controls: Sequence[str],
    index: Index,
    now: dt.date,
    caveats: list[str],
) -> None:
    history, through = index.history(ALL_HISTORY), _last_known_day(index, now)
    history.check_reaches(asked.first)
    if through < asked.first:
        raise BankbookError(f"the site was built for {through}, and knows of no later day; build it again")
    _check_repos(repos, index, history)
    tidy_facets = sorted(queries.known_facets(index.catalog, facets, []))
    _check_facets(tidy_facets, {*history.facets, *index.catalog.facets})
    period = AuditPeriod(history, index.catalog, index.site, asked, through, repos, tidy_facets)
    period.asked_controls = _controls_named(controls, period.controls)
    data, notes = evidence_file(period, as_csv=out.suffix.lower() == ".csv")
    write_atomically(out, data)
    note(*notes, f"Wrote {out}.", *caveats)


def _last_known_day(index: Index, now: dt.date) -> dt.date:
    return min(now, dt.date.fromisoformat(index.built_for)) if index.built_for else now


def _check_repos(repos: list[str], index: Index, history: History) -> None:
    """An audit of a misspelt repo would pass for a true one. A register that lists none is all org-wide."""
    known = {*history.repos, *index.catalog.consumers}
    for name in repos:
        if known and name.casefold() not in map(str.casefold, known):
            advice = did_you_mean(name, known) or " To audit it all the same, name its Facets with --facet."
            raise BankbookError(f"{name} has never been a listed Consumer repo.{advice}")


def _check_facets(facets: list[str], known: Collection[str]) -> None:
    for facet in facets:
        if facet not in known:
            advice = did_you_mean(facet, known) or " Leave out --facet to audit the whole organisation."
            raise BankbookError(f"no Record or repo has ever had the Facet {facet}.{advice}")


def _controls_named(names: Sequence[str], controls: ControlMap) -> list[Coverage]:
    found = []
    for name in names:
        named = queries.controls_named(controls, name)
        if not named:
            advice = did_you_mean(name, [one.control.id for one in controls.all])
            advice = advice or " List it in a file under `frameworks`, to show that nothing covered it."
            raise BankbookError(f"no published Record has ever named {name}, and no framework lists it.{advice}")
        found += named
    return list(dict.fromkeys(found))
