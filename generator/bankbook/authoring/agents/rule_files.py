"""Plans the files that put a repo's rules before its coding agents. Nothing is written here."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from bankbook.authoring.agents.clients import CLIENTS, Client
from bankbook.authoring.agents.section import (
    RULES_MARK,
    InstructionFile,
    claude_import,
    import_line,
    leads_out,
    pointer,
    section,
)
from bankbook.model.finding import BankbookError
from bankbook.model.record import Record, RecordType, derive_id
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.listing import Room, listing
from bankbook.outputs.rules.ranking import offers_for_code
from bankbook.system import git
from bankbook.system.files import UnreadableError, read_bytes, shown, write_atomically
from bankbook.text.globs import Globs, flawed_globs
from bankbook.text.inline_markdown import as_code
from bankbook.text.rule_marks import WRITTEN_BY
from bankbook.text.words import counted, first_few, shorten, slug

AGENTS = "agents"
# Codex cuts all of a repo's AGENTS.md files at 32 KiB, and Claude Code advises under 200 lines a file.
_CODEX_BYTES, _MOST_BYTES, _MOST_LINES = 32 * 1024, 24 * 1024, 190
_STEP = 4 * 1024  # by which our room shrinks, so that a small edit to the rest of AGENTS.md doesn't change it
_SCOPED_BYTES = 12 * 1024  # several such files may be loaded at once, beside AGENTS.md
_MOST_SCOPED_FILES, _MOST_PATTERNS = 100, 100
_CLOSING_ROOM = ["", " " * 700]  # for the line that says what is left out
_MOST_NAMED = 30
_NAME = "bankbook"


class PlannedChange(NamedTuple):
    """One file that is not as it should be."""

    path: Path
    state: Literal["missing", "out of date", "no longer wanted"]
    data: bytes | None = None

    def make(self) -> None:
        """Writes the file, or removes it."""
        if self.data is None:
            self.path.unlink()
        else:
            write_atomically(self.path, self.data)


def file_changes(wanted: Mapping[Path, bytes], outdated: Iterable[Path] = ()) -> list[PlannedChange]:
    """What differs, with removals last. A file that is right already is not touched."""
    changes = [
        PlannedChange(path, "out of date" if path.exists() else "missing", data)
        for path, data in wanted.items()
        if not path.exists() or read_bytes(path) != data
    ]
    return changes + [PlannedChange(path, "no longer wanted") for path in outdated]


class RuleFiles:
    """The files as they should be for some of `agents`, `claude`, `copilot` and `cursor`, in the checkout at `root`."""

    def __init__(self, audience: Audience, root: Path, agents_file: Path, readers: Collection[str]) -> None:
        self.wanted: dict[Path, bytes] = {}
        self.outdated: list[Path] = []  # ours, and no longer wanted
        self.shown_as: dict[Path, str] = {}  # our own text in each wanted file
        self.notes: list[str] = []
        self._audience, self._root = audience, root
        self._records = audience.rules_for_agents
        has_agents_file = AGENTS in readers or "claude" in readers  # Claude Code imports it
        if has_agents_file:
            self._add_section(agents_file)
        if "claude" in readers:
            for path, data in claude_import(agents_file, root).items():
                self._want(path, data, import_line(agents_file, root))
        groups = self._by_patterns() if set(readers) - {AGENTS} else {}
        for name, client in CLIENTS.items():
            if name in readers:
                self._add_own_files(client, groups if has_agents_file else {(): self._records} | groups)
            elif any(_ours_in(root / client.folder, client)):
                self.notes.append(f"Bankbook's files in {client.folder} are not kept current without --for {name}.")
        if ignored := git.ask(root, "check-ignore", "--", *(str(path.absolute()) for path in self.wanted)):
            advice = "--check will fail in a fresh clone; change .gitignore, or choose other readers with --for"
            self.notes.append(f"git ignores {counted(len(ignored.splitlines()), 'file')} of these, so {advice}.")

    def _add_section(self, path: Path) -> None:
        file = InstructionFile(path)
        size = max(_STEP, min(_MOST_BYTES, (_CODEX_BYTES - file.own_size - _MOST_LINES) // _STEP * _STEP))
        opening = [*pointer(self._audience.index.site.url, self._audience.repo), "", RULES_MARK]
        room = Room(size, _MOST_LINES).less(section(opening).split("\n"))
        text = section([*opening, *self._rules(path, "### What binds", self._records, room)])
        self._want(path, file.with_section(text), text)
        if len(self.wanted[path]) > _CODEX_BYTES:
            self.notes.append(f"{shown(path)} is over the 32 KiB that Codex reads; shorten your own part of it.")
        override = path.with_name("AGENTS.override.md")
        if override.exists():
            self.notes.append(f"Codex reads {shown(override)} in place of {shown(path)}, so it sees no rules.")

    def _by_patterns(self) -> dict[tuple[str, ...], list[Record]]:
        """The Records that are kept to some paths, under the patterns that load them."""
        groups: dict[tuple[str, ...], list[Record]] = {}
        for record in self._records:
            globs = Globs.of(record.paths, self._audience.repo).wanted
            patterns = tuple(sorted({pattern for glob in globs for pattern in glob.patterns}))
            flaws = [f"its glob {shorten(glob.written, 80)} {glob.flaw}" for glob in flawed_globs(record.paths)]
            if len(patterns) > _MOST_PATTERNS:
                flaws.append(f"its paths make over {_MOST_PATTERNS} patterns")
            if flaws:
                self.notes.append(f"{record.id} gets no file for its paths: {flaws[0]}.")
            elif patterns:
                groups.setdefault(patterns, []).append(record)
        too_many = [record for patterns in list(groups)[_MOST_SCOPED_FILES:] for record in groups.pop(patterns)]
        if too_many:
            self.notes.append(f"Past {_MOST_SCOPED_FILES} files for paths, there is none for {_named(too_many)}.")
        return groups

    def _add_own_files(self, client: Client, groups: dict[tuple[str, ...], list[Record]]) -> None:
        folder = self._root / client.folder
        self._check_inside(folder)
        for patterns, records in groups.items():
            path = folder / f"{_name_for(patterns)}{client.suffix}"
            if (path.exists() or path.is_symlink()) and not _is_ours(path):
                raise BankbookError(f"{shown(path)}: Bankbook needs this name, but didn't write the file; rename it")
            opening = [*client.front_matter(patterns), _signature(path)]
            room = Room(_SCOPED_BYTES if patterns else _MOST_BYTES, _MOST_LINES).less(opening)
            heading = "# What binds these files in" if patterns else "# What binds"
            text = "\n".join([*opening, *self._rules(path, heading, records, room)])
            # git may have given the file Windows' line ends, which is no drift.
            newline = "\r\n" if path.exists() and b"\r\n" in read_bytes(path) else "\n"
            self._want(path, f"{text}\n".replace("\n", newline).encode(), text)
        self.outdated += (path for path in _ours_in(folder, client) if path not in self.wanted)

    def _rules(self, path: Path, heading: str, records: Sequence[Record], room: Room) -> list[str]:
        repo = self._audience.repo
        opening = [
            f"{heading} {as_code(shorten(repo, 200)) if repo else 'this repo'}",
            "",
            "The requirements are in their authors' words, and each Record's whole text binds. A Record or an "
            "Exception stops binding after its last day, even if it is still listed here.",
            "",
        ]
        if not repo or self._audience.index.catalog.facets_of(repo) is None:
            opening += ["This is not a listed Consumer repo, so only the org-wide Records are known to bind it.", ""]
        if records is self._records:
            for caveat in filter(None, (self._audience.left_out_note, self._audience.index.catalog.unread_note)):
                opening += [caveat, ""]
        listed = listing(
            self._audience, offers_for_code(self._audience, records), room.less([*opening, *_CLOSING_ROOM])
        )
        listed_ids = {record.id for record in listed.listed}
        left_out = [record for record in records if record.id not in listed_ids]
        if left_out:
            self.notes.append(f"{shown(path)} has no room for {_named(left_out)}.")
        if listed.cut_short:
            self.notes.append(f"{shown(path)} has room for only part of {_named(listed.cut_short)}.")
        if not left_out:
            other = "other " if self._audience.left_out_note else ""
            return [*opening, *(listed.lines or [f"No {other}Record is in force for it."])]
        ids = first_few((as_code(one.id) for one in left_out), _MOST_NAMED)
        closing = f"No room here for {_by_type(left_out)}, which also bind; `applies` gives them: {ids}."
        return [*opening, *listed.lines, "", closing]

    def _want(self, path: Path, data: bytes, own_text: str) -> None:
        self._check_inside(path)
        self.wanted[path], self.shown_as[path] = data, own_text

    def _check_inside(self, path: Path) -> None:
        if leads_out(path, self._root):
            raise BankbookError(f"{shown(path)}: a symbolic link leads it out of this repo; put the real thing here")


def _name_for(patterns: Sequence[str]) -> str:
    """A file's name, which depends on its own patterns alone."""
    words = [slug(patterns[0], 30), derive_id(*patterns, length=6).lower()] if patterns else []
    return "-".join(filter(None, [_NAME, *words]))


def _named(records: Sequence[Record]) -> str:
    return f"{_by_type(records)}: {first_few((one.id for one in records), 10)}"


def _by_type(records: Sequence[Record]) -> str:
    counts = {kind: sum(one.type is kind for one in records) for kind in RecordType}
    nouns = {kind: "Context Record" if kind is RecordType.CONTEXT else str(kind) for kind in RecordType}
    return " and ".join(counted(count, nouns[kind]) for kind, count in counts.items() if count)


def _signature(path: Path) -> str:
    """The line that marks a file as ours. It names the file, so that a person's copy of one is theirs."""
    return f"<!-- {path.name} is {WRITTEN_BY}, not this file -->"


def _is_ours(path: Path) -> bool:
    try:
        return not path.is_symlink() and _signature(path).encode() in read_bytes(path).splitlines()
    except UnreadableError:
        return False


def _ours_in(folder: Path, client: Client) -> Iterator[Path]:
    return filter(_is_ours, sorted(folder.glob(f"{_NAME}*{client.suffix}")))
