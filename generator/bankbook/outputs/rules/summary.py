"""A pull request's summary: the rules that govern its files, and the repo's Exceptions that end soon."""

from collections.abc import Iterator, Sequence, Set

from bankbook.model.record import Record, RecordType
from bankbook.model.scope import extent_of
from bankbook.model.standing import ENDS_SOON_DAYS
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.fitting import first_within
from bankbook.outputs.rules.judging import Judging, judging_of
from bankbook.outputs.rules.listing import Room, listing, named
from bankbook.outputs.rules.picking import Picks, outcome_of
from bankbook.outputs.rules.ranking import offers_for_code
from bankbook.text.exception_terms import meant_for
from bankbook.text.globs import Globs
from bankbook.text.inline_markdown import as_code, as_text
from bankbook.text.words import counted, first_few, shorten

# Together, and with the notes, they stay within the 65,536 characters of a comment on GitHub.
_RULES_ROOM, _LIST_ROOM = 36_000, 8_000
_CHECKS_ROOM = 4_000
_MOST_NOTES, _LONGEST_NOTE = 8, 400


def summary(audience: Audience, picks: Picks | None, about: str, files: Sequence[str]) -> str:
    """Writes the Markdown. `about` names what was picked for, as in "3 changed files"; without picks it lists all."""
    if picks:
        title, nothing = f"## Rules for {about}", "No Record was picked, which is not permission."
        wanted = [one.record for one in picks.relevant if one.record.id in picks.sure]
        room = Room(min(picks.room, _RULES_ROOM))
        listed = listing(audience, picks.with_every_sure_one, room, picks.task_terms)
        judging = judging_of(audience, files, listed.listed)
    else:
        title, nothing = "## Rules", "No Record binds."
        wanted = [record for record in audience.binding if record.type is not RecordType.EXCEPTION]
        listed = listing(audience, offers_for_code(audience, wanted), Room(_RULES_ROOM))
        judging = Judging.of(audience.binding)
    shown = {record.id for record in listed.listed}
    whom = as_code(shorten(audience.name, 200))
    paragraphs = [title, f"As they bind {whom} on {audience.day}.", "\n".join(listed.lines) or nothing]
    if left_out := sum(record.id not in shown for record in wanted):
        paragraphs.append(f"No room was left for {counted(left_out, 'more Record')}.")
    paragraphs += _checks(judging)
    paragraphs += _ending_soon(audience, audience.for_agents if picks else audience.binding)
    if picks:
        paragraphs += _beside(audience, picks, shown)
    paragraphs += (f"> {as_text(shorten(note, _LONGEST_NOTE))}" for note in audience.notes[:_MOST_NOTES])
    return "\n\n".join(paragraphs) + "\n"


def _checks(judging: Judging) -> Iterator[str]:
    lines = [f"- {as_code(check)}, for {_titled(record, 100)}" for record, check in judging.checks]
    if judging.note:
        yield from filter(None, ("### Checks", _as_many_as_fit(lines, _CHECKS_ROOM), judging.note))


def _ending_soon(audience: Audience, among: Sequence[Record]) -> Iterator[str]:
    def line(exception: Record) -> str:
        rules = (one for one in audience.index.catalog.rules_of(exception) if exception in audience.exceptions_to(one))
        names = first_few((_titled(rule, 150) for rule in rules), 3)
        extent = f"{as_text(extent_of(exception))}, in " if exception.clauses else ""
        return f"- {named(exception, audience)} Relief from: {extent}{names}{as_text(meant_for(exception))}."

    if ending := audience.exceptions_ending_soon(among):
        yield f"### Exceptions that end within {ENDS_SOON_DAYS} days"
        yield _as_many_as_fit(list(map(line, ending)))


def _beside(audience: Audience, picks: Picks, shown: Set[str]) -> Iterator[str]:
    """What was tried before, and the rules that are not kept to some paths, since they govern every file."""
    if picks.tried:
        yield "### Already tried, and not binding"
        yield "\n".join(
            f"- {_titled(one, 200)} was {as_text(outcome_of(one).removesuffix('.'))}." for one in picks.tried
        )
    others = [rule for rule in picks.rules if rule.id not in shown]
    everywhere = [rule for rule in others if not Globs.of(rule.paths, audience.repo).wanted]
    if everywhere:
        yield f"<details><summary>For every file: {counted(len(everywhere), 'more PolicyRule')}</summary>"
        yield _as_many_as_fit([f"- {named(rule, audience)}" for rule in everywhere])
        yield "</details>"
    if elsewhere := len(others) - len(everywhere):
        yield f"For other paths: {counted(elsewhere, 'more PolicyRule')}."


def _titled(record: Record, longest: int) -> str:
    return f"{as_text(shorten(record.title, longest))} ({as_code(record.id)})"


def _as_many_as_fit(lines: Sequence[str], room: int = _LIST_ROOM) -> str:
    given = first_within(lines, room)
    if len(given) < len(lines):
        given.append(f"- and {len(lines) - len(given):,} more")
    return "\n".join(given)
