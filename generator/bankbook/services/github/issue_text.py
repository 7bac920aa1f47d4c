"""The words of an owner's issue and its comments, and the hidden first line by which Bankbook knows them again."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bankbook.model.edition import Site
from bankbook.model.record import derive_id
from bankbook.outputs.notices.due import NO_OWNER, DueItem
from bankbook.text.inline_markdown import as_code, as_link
from bankbook.text.printable import one_line
from bankbook.text.words import counted, path_under, shorten

# GitHub takes 65,536 characters. The keys of this many things fill half of that.
MOST_ITEMS = 4_000
_ROOM_FOR_LINES = 30_000
# Only the very start counts, so neither a Record's title nor a quotation can pass for it.
_MARK = re.compile(r"<!-- bankbook:issue (\w+) (\d{1,9})((?: [\w!]+)*) -->")
# An issue's title has no way to escape these, so look-alikes stand in.
_INERT = str.maketrans("@#`", "＠＃｀")


class IssueMarker(NamedTuple):
    """What an issue's hidden line holds."""

    owner_key: str
    comments: int  # how many Bankbook has made, so that a thing that falls due again gets a new one
    keys: frozenset[str] = frozenset()  # of the things that it lists. Bankbook empties it when it closes the issue

    def __str__(self) -> str:
        return " ".join(["<!-- bankbook:issue", self.owner_key, str(self.comments), *sorted(self.keys), "-->"])


def owner_key(owner: str) -> str:
    """What stands for an owner in a hidden line, where its own name could end the comment."""
    return derive_id("owner", owner)


def mark_in(body: str) -> IssueMarker | None:
    """The hidden line of an issue, or None if it is not one of Bankbook's."""
    found = _MARK.match(body)
    return IssueMarker(found[1], int(found[2]), frozenset(found[3].split())) if found else None


def emptied(mark: IssueMarker, reason: str) -> str:
    """The body of an issue that Bankbook closes: a hidden line that lists nothing, and the reason."""
    return f"{IssueMarker(mark.owner_key, mark.comments)}\n\n{reason}"


class IssueWriter(NamedTuple):
    """Writes to one owner. Users' words go only into code spans, where GitHub finds no mention, link or markup."""

    owner: str
    mentions: Sequence[str]
    site: Site

    @property
    def title(self) -> str:
        """The issue's title."""
        whose = "that have no owner" if self.owner == NO_OWNER else f"of {shorten(one_line(self.owner), 100)}"
        return f"Records {whose} need attention".translate(_INERT)

    def body(self, items: Sequence[DueItem], comments: int = 0) -> str:
        """The issue's text. It holds no count of days, so it changes only when the things do."""
        mark = str(IssueMarker(owner_key(self.owner), comments, frozenset(one.key for one in items)))
        whose = "with no owner" if self.owner == NO_OWNER else f"of {as_code(shorten(self.owner, 100))}"
        closing = (
            "Bankbook rewrites this text as the Records change, and closes the issue when nothing is left. "
            "If you close it, you won't be told of these again."
        )
        lead = self._addressed(f"These Records {whose} need attention.")
        return "\n\n".join([mark, lead, *self._lists(items), closing])

    def comment(self, items: Sequence[DueItem], number: int) -> str:
        """Announces the things that have newly fallen due. Its first line tells it from every other comment."""
        mark = f"<!-- bankbook:comment {number} {derive_id(*sorted(one.key for one in items))} -->"
        return "\n\n".join([mark, self._addressed("Newly due:"), *self._lists(items)])

    def _addressed(self, words: str) -> str:
        return " ".join([*self.mentions, words])

    def _lists(self, items: Sequence[DueItem]) -> Iterator[str]:
        lines, room = [], _ROOM_FOR_LINES
        for item in items:
            line = self._line(item)
            room -= len(line)
            if room < 0:
                break
            lines.append((item.heading, line))
        for heading, same in groupby(lines, key=lambda pair: pair[0]):
            yield "\n".join([f"### {heading}", "", *(line for _, line in same)])
        if more := len(items) - len(lines):
            page = "health/" if self.owner == NO_OWNER else path_under("owners", self.owner)
            yield f"And {counted(more, 'more thing')}: see {as_link(self.site.address(page))}."

    def _line(self, item: DueItem) -> str:
        record = item.record
        title = as_code(shorten(record.title, 200))
        name = f"[{title}]({as_link(self.site.address(record.url))})" if self.site.url else title
        return f"- {name} ({as_code(shorten(next(iter(record.aliases), record.id), 40))}): {item.message}."
