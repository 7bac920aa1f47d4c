"""Which files of a site's own folders may be published. Everything under docs_dir is a way out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from pathspec.gitignore import GitIgnoreSpec

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.scrubbing.scrub import Scrubbed, scrub
from bankbook.model import limits
from bankbook.model.finding import BankbookError, Finding, warning
from bankbook.model.secret import Secret
from bankbook.outputs.portal.other_plugins import nav_plugins
from bankbook.settings.config_file import plugin_table
from bankbook.sources.memory.strays import memory_files
from bankbook.sources.reading import decode_file
from bankbook.system.files import UnreadableError, read_bytes, relative_name, shown, walk

PAGE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # MkDocs' own list
EXCLUDING_KEYS = ("exclude_docs", "draft_docs")
_EXCLUDED_BY_DEFAULT = (".*", "/templates/")
_BACKUP = re.compile(
    r"(?i)~$|^#.*#$|^~\$|\.(?:orig|rej|bak|backup|old|save|sw[a-p]|tmp)(?:\.\d+)?$|\.(?:md|markdown)\.\w+$(?<!\.md)"
    r"|[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+\.\w+$"  # left by git mergetool
)
_TAG_IN_JSON = re.compile(r"(?i)\\u003c(/?private)\\u003e")  # as Go and .NET write it
_CONTROL_BYTE = re.compile(rb"[\x01-\x08]")
# A library's code looks like secrets to any scanner, and a change would break it.
_NEVER_SCRUBBED = (".js", ".mjs", ".cjs", ".css", ".map", ".pdf")
_FROM_A_STORE = "it is from a memory store, so it is not published; move it away, or list it under exclude_docs"


@dataclass
class Report:
    """What became of a site's own files."""

    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        """Each finding once, though many pages may include its file."""
        return list(map(str, sorted(set(self.findings))))

    def add(self, scrubbed: Scrubbed, path: Path) -> None:
        """Notes what the scrubber found in a file."""
        self.findings += (problem.at(shown(path)) for problem in scrubbed.problems(1))
        self.secrets += (secret.at(shown(path)) for secret in scrubbed.secrets(1))


class Exclusions:
    """What MkDocs leaves out of a built site: by default, by exclude_docs and by draft_docs."""

    def __init__(self, mkdocs: Mapping[str, Any]) -> None:
        excluded, drafts = (_patterns(mkdocs, key) for key in EXCLUDING_KEYS)
        self.takes_some_back = any(line.startswith("!") for line in excluded)
        try:
            self._specs = [GitIgnoreSpec.from_lines(lines) for lines in ([*_EXCLUDED_BY_DEFAULT, *excluded], drafts)]
        except ValueError as cause:
            raise BankbookError(f"{' or '.join(EXCLUDING_KEYS)}: {cause}; write patterns as in .gitignore") from cause
        options = [one for one in plugin_table(mkdocs).values() if isinstance(one, dict)]
        named = (str(one[key]) for one in options for key in ("meta_file", "authors_file") if key in one)
        self._read_by_plugins = {".meta.yml", ".authors.yml", *(PurePosixPath(name).name for name in named)}
        self._read_by_plugins.update(plugin.file_name for plugin in nav_plugins(mkdocs) if plugin.file_name)

    def covers(self, name: str) -> bool:
        """Whether a file is left out of the built site."""
        return any(spec.match_file(name) for spec in self._specs)

    def is_draft(self, name: str) -> bool:
        """Whether draft_docs lists a file."""
        return self._specs[1].match_file(name)

    def is_read_by_a_plugin(self, name: str) -> bool:
        """Whether a plugin needs a file, such as .meta.yml, though it is not published."""
        return PurePosixPath(name).name in self._read_by_plugins


def _patterns(mkdocs: Mapping[str, Any], key: str) -> list[str]:
    written = mkdocs.get(key) or ""
    if not isinstance(written, str):
        raise BankbookError(f"{key} must be text with one pattern a line; start it with `{key}: |`")
    return written.splitlines()


def is_page(name: str) -> bool:
    """Whether MkDocs takes a file for a Markdown page."""
    return name.endswith(PAGE_SUFFIXES)


def own_files(folder: Path, sources: Sequence[Path], exclusions: Exclusions, report: Report) -> dict[str, Path]:
    """The files to hand to the engine, by name. It gets the excluded ones too, since a plugin may include them.

    A Source inside the folder is left out, or its files would be published around every filter.
    """
    files = dict(_listed(folder, sources, exclusions))
    strays = memory_files(list(files.values()), folder)
    kept = {}
    for name, path in files.items():
        if path in strays:
            if not exclusions.covers(name):
                report.findings.append(warning(1, "raw-store", _FROM_A_STORE).at(shown(path)))
        elif _BACKUP.search(path.name):
            report.notes.append(f"{shown(path)} is not published, since it is a backup.")
        else:
            kept[name] = path
    return kept


def _listed(folder: Path, sources: Sequence[Path], exclusions: Exclusions) -> Iterator[tuple[str, Path]]:
    for path, trouble, _ in walk(folder, with_hidden=exclusions.takes_some_back):
        name = relative_name(path, folder)
        is_hidden = any(step.startswith(".") for step in name.split("/"))
        is_unused = exclusions.covers(name) and (is_hidden or trouble) and not exclusions.is_read_by_a_plugin(name)
        if is_unused or any(path.is_relative_to(source) for source in sources):
            continue
        if trouble:
            raise UnreadableError(path, trouble)
        yield name, path


def read_text(path: Path, report: Report | None = None) -> str:
    """A hand-written page's text. Any warning about its encoding is added to `report`."""
    decoded = decode_file(path, read_bytes(path, limits.INDEX_FILE_BYTES))
    if report:
        report.findings += (problem.at(shown(path)) for problem in decoded.problems)
    return decoded.text


def scrubbed_copy(path: Path, report: Report, *, keep_lines: bool = False) -> bytes:
    """The bytes to publish for a file that is not a page: its own, unless it is text that holds something private.

    With `keep_lines`, what is taken out leaves its line ends behind, so that an error in the copy gives the right line.
    """
    data = read_bytes(path, limits.INDEX_FILE_BYTES)
    if path.suffix.lower() in _NEVER_SCRUBBED:
        return data
    try:
        decoded = decode(data)
    except NotTextError as reason:
        if _scrub_static(_possible_text(data)).edits:
            message = f"it holds something private, which can't be taken out since {reason}; save it as UTF-8"
            raise UnreadableError(path, message) from reason
        return data
    result = _scrub_static(decoded.text)
    report.add(result, path)
    if not result.edits:
        return data
    if not decoded.codec:  # the copy is in UTF-8, so a wrong guess would show
        report.findings += (problem.at(shown(path)) for problem in decoded.problems)
    return (result.with_every_line() if keep_lines else result.text).encode()


def _scrub_static(text: str) -> Scrubbed:
    # It is published as it is, so nothing in it is code.
    return scrub(_TAG_IN_JSON.sub(r"<\1>", text), is_record=True, render=lambda text: "")


def _possible_text(data: bytes) -> str:
    """What can be read of a damaged text file, such as UTF-16 that is cut off. Nothing for an image or the like."""
    narrow = data.replace(b"\0", b"")
    is_binary = narrow != data and _CONTROL_BYTE.search(narrow, 0, 1000) and b"<private>" not in narrow.lower()
    return "" if is_binary else narrow.decode("utf-8", "replace")
