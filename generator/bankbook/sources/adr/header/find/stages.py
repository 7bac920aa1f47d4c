"""Tables of stages, which give a status by ticking or dating the steps that a document has reached."""

from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.record import Status
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.dates import is_date
from bankbook.text.words import bare

_TICKS = {"✅", "✔", "✓", "☑", "☒", "x", "[x]", "yes", "done", ":white_check_mark:", ":heavy_check_mark:"}
_BLANKS = {"", "-", "–", "—", "[ ]", "☐", "⬜"}


class _Step(NamedTuple):
    name: str
    status: Status
    mark: str  # in lower case
    is_dated: bool

    @property
    def is_reached(self) -> bool:
        """Whether the stage is ticked or dated."""
        return self.is_dated or self.mark in _TICKS


def stages_reached(rows: list[list[str]], words: Vocabulary) -> str | None:
    """Writes a table of stages as a history, such as "Proposed → Approved". Any other table gives None.

    The stages run down the first column or along the first row, and each must be a word for a status.
    """
    down = [(row[0], row[1]) for row in rows if len(row) > 1]
    across = list(zip(*rows, strict=False)) if len(rows) == 2 else []
    steps = _steps(down, words) or _steps(down[1:], words) or _steps(across, words)
    reached = [step for step in steps if step.is_reached]
    if not reached or _is_unclear(steps, reached[-1]):
        return None
    return " → ".join(f"{step.name} {step.mark}" if step.is_dated else step.name for step in reached)


def _steps(pairs: list[tuple[str, str]], words: Vocabulary) -> list[_Step]:
    statuses = [words.statuses.get(bare(name[:80])) for name, _ in pairs]
    if len(pairs) < 2 or not all(statuses):
        return []
    marks = (plain(mark).replace("\ufe0f", "").lower() for _, mark in pairs)
    return [
        _Step(plain(name), status, mark, is_date(mark, words.months))
        for (name, _), status, mark in zip(pairs, statuses, marks, strict=True)
        if status
    ]


def _is_unclear(steps: list[_Step], latest: _Step) -> bool:
    """Whether the table may be a legend of symbols, or shows work that was done without its approval."""
    missed = [step for step in steps if not step.is_reached]
    earlier = steps[: steps.index(latest)]
    is_legend = any(step.mark not in _BLANKS and (step.status is Status.PROPOSED or step in earlier) for step in missed)
    return is_legend or any(step.status is latest.status is Status.ACCEPTED for step in missed if step in earlier)
