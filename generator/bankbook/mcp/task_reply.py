"""The reply of `applies` to a task or to paths: a few Records in full, and the names of the other rules."""

from collections.abc import Sequence

from bankbook.mcp import shapes
from bankbook.mcp.sizes import fitting_notes, size_as_json, trimmed, trimmed_shape
from bankbook.model.record import Record
from bankbook.model.scope import binds
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.fitting import most_that_fits, within
from bankbook.outputs.rules.picking import FEW, Pick, Picks, pick
from bankbook.text.words import shorten

TASK_REPLY_CHARACTERS = 8_000  # past 8 KB, Copilot in VS Code puts a reply in a file
_ROOM = TASK_REPLY_CHARACTERS - 200  # a client may escape quotes and dashes
_MOST_EXCEPTIONS = 10
_ONE_PICK_ROOM, _NOTES_ROOM, _FACETS_ROOM = 2_500, 1_400, 600
_BARE_PICKS_ROOM = 5_000  # for the reply without any requirement or other rule
_KEPT_FOR_REQUIREMENTS = 2_000  # however many other rules there are to name
_LONGEST_TITLE, _LONGEST_SUMMARY = 150, 250
_HOW_TO_READ = "Picked by words and paths, so check other_rules too: they bind. Fetch a Record for its whole text."
_NOTHING_PICKED = "No Record matched, which is not permission. Check other_rules, or ask without a task or paths."
_TRIED = "already_tried lists what was rejected or replaced. It does not bind."


def task_reply(audience: Audience, task: str, paths: Sequence[str], offset: int) -> shapes.AppliesReply:
    """Gives the relevant Records from `offset` on, within TASK_REPLY_CHARACTERS."""
    picks = pick(audience, task, paths)
    page = picks.relevant[offset : offset + FEW]
    draft = _Draft(audience, picks, page, offset)
    count = most_that_fits(len(page), lambda count: size_as_json(draft.reply(count, 0, 0)) <= _BARE_PICKS_ROOM) or 1

    def fits(room: int, names: int) -> bool:
        return size_as_json(draft.reply(count, room, names)) <= _ROOM

    # Names come before all but the first requirements, since the caller can fetch any rule that it has heard of.
    least_room = most_that_fits(_KEPT_FOR_REQUIREMENTS // count, lambda room: fits(room, 0))
    names = most_that_fits(min(len(picks.rules), _ROOM // 20), lambda names: fits(least_room, names))
    room = most_that_fits(_ROOM, lambda room: room <= least_room or fits(room, names))
    return draft.reply(count, room, names)


class _Draft:
    """Writes the reply at any size, so that the fullest that fits can be found."""

    def __init__(self, audience: Audience, picks: Picks, page: Sequence[Pick], offset: int) -> None:
        self._audience, self._picks, self._offset = audience, picks, offset
        self._requirements = {one.record.id: audience.requirements_of(one.record) for one in page}
        self._bare = [trimmed_shape(self._picked(one), _ONE_PICK_ROOM, audience.notes) for one in page]

    def reply(self, count: int, room: int, names: int) -> shapes.AppliesReply:
        """The reply with `count` picks, each with `room` for its requirements, and `names` other rules."""
        audience, picks = self._audience, self._picks
        records = [self._with_requirements(one, room) for one in self._bare[:count]]
        shown = {one.id for one in records}
        other_rules = [rule for rule in picks.rules if rule.id not in shown]
        end = self._offset + len(records)
        notes = [*audience.notes, _TRIED if picks.tried else "", _HOW_TO_READ if picks.relevant else _NOTHING_PICKED]
        if unnamed := len(other_rules[names:]):
            notes.append(f"{unnamed:,} more PolicyRules bind; applies without a task or paths lists all.")
        return shapes.AppliesReply(
            as_of=str(audience.day),
            notes=fitting_notes(list(filter(None, notes)), _NOTES_ROOM),
            total=len(audience.binding),
            next_offset=end if end < len(picks.relevant) else None,
            records=records,
            already_tried=list(map(self._tried, picks.tried)),
            other_rules=[shapes.Named(id=rule.id, title=_title(rule)) for rule in other_rules[:names]],
            others=len(audience.binding) - len(records) - len(other_rules[:names]),
            repo=audience.asked_repo and shorten(audience.asked_repo, _LONGEST_TITLE),
            facets=trimmed(sorted(audience.facets), _FACETS_ROOM),
            unknown_status=audience.unknown_count,
        )

    def _picked(self, picked: Pick) -> shapes.Picked:
        record = picked.record
        granted = self._audience.exceptions_to(record)
        exceptions = [
            shapes.OwnException(
                id=one.id,
                title=_title(one),
                effective_to=_last_day(one),
                paths=list(one.paths),
                summary=_summary(one),
                terms=self._audience.terms_of(one) or None,
            )
            for one in granted[:_MOST_EXCEPTIONS]
        ]
        return shapes.Picked(
            id=record.id,
            type=record.type,
            title=_title(record),
            standing="in_force",
            aliases=list(record.aliases[:2]),
            why=picked.why,
            summary=_summary(record),
            requirements=[],
            effective_to=_last_day(record),
            exceptions=exceptions,
            url=self._audience.index.site.address(record.url),
        )

    def _with_requirements(self, bare: shapes.Picked, room: int) -> shapes.Picked:
        record, every = self._audience.index.catalog.by_id[bare.id], self._requirements[bare.id]
        given = within(record, every, room, self._picks.task_terms)
        changes = {
            "requirements": given,
            "more_requirements": len(every) - len(given) or None,
            "more_exceptions": len(self._audience.exceptions_to(record)) - len(bare.exceptions) or None,
            "summary": bare.summary if self._audience.needs_summary(record, given) else None,
        }
        return bare.model_copy(update=changes)

    def _tried(self, record: Record) -> shapes.Tried:
        end = self._audience.index.catalog.chain_end(record)
        replaced_by = end.id if end and binds(end, self._audience.facets, self._audience.day) else None
        return shapes.Tried(id=record.id, title=_title(record), status=str(record.status), replaced_by=replaced_by)


def _title(record: Record) -> str:
    return shorten(record.title, _LONGEST_TITLE)


def _summary(record: Record) -> str | None:
    return shorten(record.summary, _LONGEST_SUMMARY) or None


def _last_day(record: Record) -> str | None:
    return record.effective_to.isoformat() if record.effective_to else None
