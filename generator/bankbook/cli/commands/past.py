"""Look into the past: history and audit."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from bankbook.cli import options
from bankbook.cli.asking import answer
from bankbook.cli.document_file import check_document_name, write_document
from bankbook.cli.terminal import note, print_json, print_rows
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.history import ALL_HISTORY, SHORT_COMMIT, Aspect
from bankbook.outputs.digest.audit import Audit
from bankbook.outputs.index import queries
from bankbook.outputs.index.past import history_of_record, index_at, revision_as_json
from bankbook.outputs.index.reader import Index
from bankbook.text.words import did_you_mean


def history(
    wanted: Annotated[str, typer.Argument(metavar="ID", help="An id, now or earlier; an alias; or an ADR's number.")],
    site: options.Site = None,
    as_json: options.AsJson = False,
) -> None:
    """List a Record's Revisions, oldest first.

    Example: bankbook history POL-7
    """

    def question(index: Index, now: dt.date, caveats: list[str]) -> None:
        record_id, history = history_of_record(index, wanted)
        revisions = [one for one in history.revisions.get(record_id, ()) if not one.is_dropped]
        fatal = [str(gap) for gap in history.gaps if gap.is_fatal]
        if not revisions and record_id in history.revisions:
            raise BankbookError(f"`forget_before` drops every Revision of {record_id}")
        if not revisions:
            raise BankbookError("\n".join([f"git has no Revision of {record_id}.", *(fatal or ["Commit it first."])]))
        rows = list(map(revision_as_json, revisions, [None, *revisions]))
        if as_json:
            print_json(rows)
        else:
            cells = (
                (one["day"], one["commit"][:SHORT_COMMIT], one["status"] or "unknown", one["what"], one["title"])
                for one in rows
            )
            print_rows(("Day", "Commit", "Status", "What changed", "Title"), cells)
        if Aspect.EARLIEST in revisions[0].changes:
            note(*fatal)
        note(*caveats)

    answer(site, None, question)


def audit(
    at: Annotated[dt.date, options.day_option("The day, as git had it at its end in UTC.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .docx or .txt file.")],
    repos: options.Repos = None,
    facets: options.Facets = None,
    site: options.Site = None,
) -> None:
    """Write what bound a repo on a past day, and what has changed since.

    Example: bankbook audit --repo acme/payments --at 2026-03-03 --out payments.docx
    """
    check_document_name(out)
    if not (repos or facets):
        raise UsageError("say whom to audit, with --repo or --facet")

    def question(index: Index, now: dt.date, caveats: list[str]) -> None:
        then, past = index_at(index, at, now), index.history(ALL_HISTORY)
        names = list(map(queries.repo_named, repos or ()))
        known = {*past.repos, *index.catalog.consumers}
        # An audit of a misspelt repo would pass for a true one. A register that lists none is all org-wide.
        for name in names:
            if known and name.casefold() not in map(str.casefold, known):
                advice = did_you_mean(name, known) or " To audit it all the same, name its Facets with --facet."
                raise BankbookError(f"{name} has never been a listed Consumer repo.{advice}")
        notes = list(then.past_notes[1:])
        asked = queries.known_facets(then.catalog, facets or (), notes)
        scope = asked | queries.facets_of_repos(then.catalog, names, notes)
        through = max(at, min(now, dt.date.fromisoformat(index.built_for))) if index.built_for else now
        made = Audit(then.edition_on(at), past, through, names, scope, asked, notes)
        write_document(out, made.blocks())
        note(then.past_notes[0], *notes, f"Wrote {out}.", *caveats)

    answer(site, None, question)
