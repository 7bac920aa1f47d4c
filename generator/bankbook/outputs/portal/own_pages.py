"""A site's hand-written pages and other files, made ready for the engine."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from bankbook.corpus.repeated_credentials import RepeatedCredentials
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.edition import UNPUBLISHED_WORDS
from bankbook.model.finding import BankbookError, warning
from bankbook.model.record import Record
from bankbook.model.standing import why_not_in_force
from bankbook.outputs.portal.own_files import (
    PAGE_SUFFIXES,
    Exclusions,
    Report,
    is_page,
    own_files,
    read_text,
    scrubbed_copy,
)
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.settings.project import Project
from bankbook.sources.memory.strays import memory_files
from bankbook.system.files import UnreadableError, relative_name, shown
from bankbook.text.printable import one_line
from bankbook.text.words import first_few

if TYPE_CHECKING:
    from bankbook.outputs.portal.engine_markdown import EngineMarkdown

HOME = "index.md"
_HOME_NAMES = [stem + suffix for stem in ("index", "README") for suffix in PAGE_SUFFIXES]
_OVERRIDES_TAKEN_BACK = "!/templates/\n!/.icons/"  # the theme reads these, though MkDocs leaves them out of docs_dir
# Front matter, and a title that opens the page. The engine looks for both at the very top.
_OPENING = re.compile(r"(?:---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n)?(?:\s*# [^\n]*\n)?", re.DOTALL)


@dataclass
class OwnPages:
    """A site's own files, scrubbed and with their links rewritten."""

    exclusions: Exclusions
    folder: Path | None = None  # docs_dir
    files: dict[str, bytes] = field(default_factory=dict)  # by their name under docs_dir
    introduction: bytes = b""  # the home page's part
    home: str | None = None  # the name of the file that it came from
    overrides_folder: Path | None = None
    overrides: dict[str, bytes] = field(default_factory=dict)  # by their name under that folder
    wording: list[str] = field(default_factory=list)  # what the published pages say themselves, without snippets
    report: Report = field(default_factory=Report)

    def redact(self, credentials: RepeatedCredentials) -> None:
        """Takes credentials that were found elsewhere out of the pages, and reports every place that repeated one."""

        def redacted(name: str, data: bytes) -> bytes:
            return credentials.in_text(data.decode(), shown((self.folder or Path()) / name)).encode()

        if credentials:
            self.files |= {name: redacted(name, data) for name, data in self.files.items() if is_page(name)}
            self.introduction = redacted(self.home or HOME, self.introduction)
            self.report.findings += credentials.findings


def pages_folder(project: Project) -> Path | None:
    """The site's docs_dir, if it has one."""
    if not project.config_file:
        return None
    folder = docs_dir(project)
    if project.root.is_relative_to(folder):
        raise BankbookError(
            f"{shown(project.config_file)}: docs_dir must be a folder of pages beside it, such as pages"
        )
    if "docs_dir" in project.mkdocs and not folder.is_dir():
        raise BankbookError(
            f"{shown(project.config_file)}: docs_dir must be a folder, and {shown(folder)} is not one; "
            "make it, or drop the key"
        )
    return folder if folder.is_dir() else None


def overrides_folder(project: Project) -> Path | None:
    """The theme's custom_dir, if the settings name one."""
    folder = _custom_dir(project)
    if not project.config_file or not folder:
        return None
    if not folder.is_dir():
        raise BankbookError(
            f"{shown(project.config_file)}: custom_dir {shown(folder)} doesn't exist; make it, or drop the key"
        )
    return folder


def named_folders(project: Project) -> list[Path]:
    """Where docs_dir and custom_dir are looked for, whether or not they are there."""
    folders = (docs_dir(project), _custom_dir(project)) if project.config_file else ()
    return [folder for folder in folders if folder and not project.root.is_relative_to(folder)]


def docs_dir(project: Project) -> Path:
    """Where the hand-written pages are looked for, whether or not it is there."""
    return (project.root / str(project.mkdocs.get("docs_dir", "docs"))).resolve()


def _custom_dir(project: Project) -> Path | None:
    theme = project.mkdocs.get("theme")
    return project.root / str(theme["custom_dir"]) if isinstance(theme, dict) and theme.get("custom_dir") else None


def read_own_pages(
    project: Project, links: OwnLinks, hidden_assets: Sequence[Path], note_input: Callable[[Path], None]
) -> OwnPages:
    """Reads docs_dir and custom_dir, leaving out the Sources' files and those of Records that are held back.

    `note_input` is told of each place where a snippet is looked for.
    """
    own = OwnPages(Exclusions(project.mkdocs))
    left_out = [*links.sources, *hidden_assets]
    if folder := pages_folder(project):
        from bankbook.outputs.portal.engine_markdown import EngineMarkdown  # MkDocs takes 0.1 s to import

        own.folder = folder
        reader = _PageReader(folder, links, EngineMarkdown(project.mkdocs, note_input), own)
        for name, path in own_files(folder, left_out, own.exclusions, own.report).items():
            # An excluded file is not published, so its findings mustn't fail --strict.
            is_unused = own.exclusions.covers(name) and not own.exclusions.is_read_by_a_plugin(name)
            report = Report(secrets=own.report.secrets) if is_unused else own.report
            if is_page(name):
                own.files[name] = reader.page(name, path, report)
            else:
                own.files[name] = scrubbed_copy(path, report, keep_lines=own.exclusions.is_read_by_a_plugin(name))
        published = [name for name in own.files if not own.exclusions.covers(name)]
        if published and "docs_dir" not in project.mkdocs:
            own.report.notes.append(
                f"{shown(folder)} is published too ({first_few(published, 3)}), since the settings have no docs_dir. "
                "Set that to the folder of pages that you mean to publish."
            )
        for name in _HOME_NAMES:
            if name in own.files and not own.exclusions.covers(name):
                own.home, own.introduction = name, own.files.pop(name)
                break
    if overrides := overrides_folder(project):
        own.overrides_folder = overrides
        exclusions = Exclusions({"exclude_docs": _OVERRIDES_TAKEN_BACK})
        files = own_files(overrides.resolve(), left_out, exclusions, own.report)
        own.overrides = {name: scrubbed_copy(path, own.report, keep_lines=True) for name, path in files.items()}
    return own


@dataclass
class _PageReader:
    folder: Path
    links: OwnLinks
    markdown: "EngineMarkdown"
    own: OwnPages

    def page(self, name: str, path: Path, report: Report) -> bytes:
        try:
            return self._page(name, path, report).encode()
        except BankbookError:
            raise
        except Exception as cause:  # the site's own extensions ran, and may raise anything
            reason = f"a Markdown extension failed on it ({one_line(str(cause))}); mend the page or the extension"
            raise UnreadableError(path, reason) from cause

    def _page(self, name: str, path: Path, report: Report) -> str:
        render, is_published = self.markdown.render, not self.own.exclusions.covers(name)

        included: dict[str, Record] = {}

        def cleaned_snippet(file: Path, text: str) -> str:
            # An excluded file is often made to be included, and a draft never is.
            is_beside = file.is_relative_to(self.folder)
            is_draft = is_beside and self.own.exclusions.is_draft(relative_name(file, self.folder))
            if (is_draft and is_published) or not self.links.may_include(file) or memory_files([file], file.parent):
                message = f"it includes {shown(file)}, which is not published, so that is left out; remove the snippet"
                report.findings.append(warning(1, "snippet", message).at(shown(path)))
                return UNPUBLISHED_WORDS
            if record := self.links.record_in(file):
                included[record.id] = record
            result = scrub(text, is_record=True, render=render)
            report.add(result, file)
            return self.links.in_page(result.with_every_line(), path, name.count("/"), render)

        scrubbed = scrub(read_text(path, report), is_record=True, render=render)
        report.add(scrubbed, path)
        text = self.links.in_page(scrubbed.text, path, name.count("/"), render)
        whole = self.markdown.with_snippets(text, path, self.folder, cleaned_snippet)
        if is_published:
            self.own.wording += [name, text]
            self.links.refuse_other_links(whole, path, render)
        banners = "".join(_banner(record, self.links.day, "../" * name.count("/")) for record in included.values())
        return _OPENING.sub(lambda opening: opening[0] + banners, whole, count=1)


def _banner(record: Record, day: dt.date, root: str) -> str:
    """What a page says if it includes a Record that is not in force or will end, lest it read as a plain rule."""
    mark = ""
    if reason := why_not_in_force(record, day):
        mark = " data-bb-not-in-force"
        words = f"<strong>Not in force.</strong> This page quotes a Record that {escape(reason)}."
    elif record.effective_to and record.effective_to < dt.date.max:  # the page may be read on a later day
        words = f"This page quotes a Record that is in force only through {record.effective_to}."
    else:
        return ""
    link = f"[See its standing]({root}{record.url}index.md)"
    return f'\n<div class="bb-banner bb-banner--past" role="note"{mark}><p>{words}</p></div>\n\n{link}\n\n'
