"""What every kind of page is written with: escaping templates, addresses and paging."""

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from bankbook.corpus.health import Concern
from bankbook.corpus.rendering import FinishedBody
from bankbook.markup.notes import note_html
from bankbook.model.catalog import grouped
from bankbook.model.changes import Change
from bankbook.model.controls import Coverage
from bankbook.model.edition import UNPUBLISHED_WORDS, Edition
from bankbook.model.memory import NOT_BINDING
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import clause_ids, extent_of, reaches, relieves_nothing, why_no_relief
from bankbook.model.standing import ONE_DAY, Standing, is_review_overdue, standing, turning_days, why_not_in_force
from bankbook.outputs.notices.file_names import FEED_FILE
from bankbook.outputs.portal import wording
from bankbook.outputs.portal.dated import dated
from bankbook.outputs.portal.template_cache import page_templates
from bankbook.text.words import path_under, slug

PAGE_SIZE = 50
CONTROLS_PER_PAGE = 400  # so that most frameworks can be searched and printed whole
CONTROLS_PATH, CONTROLS_PATH_IF_TAKEN = "controls/", "controls/coverage/"
# Stands for the way up to the site's root, so that one rendered row serves pages at any depth. No text holds it.
_ROOT = "\x01"


class Page(NamedTuple):
    """One page of the portal, whose HTML is written on demand."""

    path: str  # empty, or ending in a slash
    title: str
    write: Callable[[], str]  # gives its HTML; a preview writes the open pages first
    section: str = ""  # the path of its link in the header
    head: str = ""  # HTML of our own for its <head>


class Paging(NamedTuple):
    """Where one page stands in a list that runs over several."""

    path: str
    number: int
    pages: int
    total: int

    def path_of(self, number: int) -> str:
        """Gives the path of the list's page with this number, counting from 1."""
        return self.path if number == 1 else f"{self.path}page-{number}/"


def with_feed(pages: Iterable[Page], reader: str) -> Iterator[Page]:
    """Names a repo's or an owner's feed in the head of their pages, where a feed reader looks for it."""
    link = Markup('<link rel="alternate" type="application/atom+xml" title="What changed for {}" href="{}">')
    for number, page in enumerate(pages):
        yield page._replace(head=str(link.format(reader, f"../{FEED_FILE}" if number else FEED_FILE)))


def from_site_root(html: str) -> str:
    """A piece of a page, with links that start at the site's root."""
    return str(html).replace(_ROOT, "")


class Portal:
    """An Edition, with the templates that turn it into pages.

    `find_concerns` gives the results of the health checks. It is called once, when a page first needs them.
    """

    def __init__(
        self,
        edition: Edition,
        rendered: Mapping[str, FinishedBody],
        find_concerns: Callable[[], list[Concern]],
        overrides: Path | None = None,
        old_rendered: Mapping[str, FinishedBody] | None = None,
    ) -> None:
        self.old_rendered = old_rendered or {}  # by a Revision's `wording`
        self.edition, self.rendered, self._find_concerns = edition, rendered, find_concerns
        self.catalog, self.day = edition.catalog, edition.day
        self.controls_path = CONTROLS_PATH
        self.standings = {record.id: standing(record, self.day) for record in self.catalog.records}
        self._templates = page_templates(overrides)
        self._snippets: dict[tuple[str, str, bool], Markup] = {}
        self._templates.globals.update(
            root=_ROOT,
            catalog=self.catalog,
            day=self.day,
            site=edition.site,
            edition=edition,
            standings=self.standings,
            row=partial(self.snippet, "row.html"),
            brief_row=partial(self.snippet, "row.html", is_brief=True),
            binding_row=partial(self.snippet, "binding_row.html"),
            pill=partial(self.snippet, "pill.html"),
            dated=partial(dated, self.day),
            ONE_DAY=ONE_DAY,
            turning_days=partial(turning_days, after=self.day),
            standing=standing,
            standing_word=wording.standing_word,
            why_not_in_force=why_not_in_force,
            relieves_nothing=partial(relieves_nothing, self.catalog),
            why_no_relief=partial(why_no_relief, self.catalog),
            reaches=reaches,
            extent_of=extent_of,
            limited_to=wording.limited_to,
            clause_ids=clause_ids,
            is_review_overdue=is_review_overdue,
            control_url=lambda coverage: self._control_urls[coverage],
            note_html=note_html,
            path_under=cache(lambda folder, name: _ROOT + path_under(folder, name)),
            RecordType=RecordType,
            NOT_BINDING=NOT_BINDING,
            UNPUBLISHED_WORDS=UNPUBLISHED_WORDS,
        )
        self._template = cache(self._load)

    @cached_property
    def macros(self) -> MutableMapping[str, Any]:
        """The globals of the templates, with the macros that any of them may call: `bb` and `parts`."""
        names = self._templates.globals
        names["bb"] = self._templates.get_template("macros.html").module
        names["parts"] = self._templates.get_template("row_parts.html").module
        return names

    def _load(self, name: str) -> jinja2.Template:
        return self._templates.get_template(name, globals=self.macros)

    @cached_property
    def concerns(self) -> list[Concern]:
        """What the Records' owners should look at, on the portal's day and on later ones."""
        return self._find_concerns()

    @cached_property
    def changes_by_subject(self) -> dict[str, list[Change]]:
        """The changes to each Record and repo, those to come included, newest first."""
        return grouped(reversed(self.edition.changes), lambda change: [change.subject])

    @cached_property
    def _control_urls(self) -> dict[Coverage, str]:
        """Where each Control is listed."""
        urls, anchors = {}, set()
        for place, coverage in enumerate(self.catalog.controls.all):
            anchor = slug(str(coverage.control), 100)
            if not anchor or anchor in anchors:
                anchor += f"_{place}"
            anchors.add(anchor)
            page = Paging(self.controls_path, 0, 0, 0).path_of(place // CONTROLS_PER_PAGE + 1)
            urls[coverage] = f"{_ROOT}{page}#{anchor}"
        return urls

    def in_force(self, records: Sequence[Record]) -> list[Record]:
        """Keeps the Records that are in force on the portal's day."""
        return [record for record in records if self.standings[record.id] is Standing.IN_FORCE]

    def page(self, template: str, path: str, title: str, section: str = "", **values: Any) -> Page:
        """Makes a Page that renders `template` with `values`."""
        return self.page_made_later(template, path, title, section, lambda: values)

    def page_made_later(
        self, template: str, path: str, title: str, section: str, values: Callable[[], dict[str, Any]]
    ) -> Page:
        """As `page`, for values that are slow to work out or large to keep. They are asked for when it is written."""

        def write() -> str:
            html = self._template(template).render(values(), title=title)
            return html.replace(_ROOT, "../" * path.count("/") or "./")

        return Page(path, title, write, section)

    def paged(
        self,
        template: str,
        path: str,
        title: str,
        section: str,
        items: Sequence[Any],
        size: int = PAGE_SIZE,
        **values: Any,
    ) -> Iterator[Page]:
        """Spreads `items` over as many Pages as they need, so that no page grows with the Bank."""
        count = max(1, -(-len(items) // size))
        for number in range(1, count + 1):
            paging = Paging(path, number, count, len(items))
            shown = items[(number - 1) * size : number * size]
            page = self.page(template, paging.path_of(number), title, section, items=shown, paging=paging, **values)
            yield page._replace(title=f"{title}, page {number}") if number > 1 else page

    def snippet(self, template: str, record: Record, *, is_brief: bool = False) -> Markup:
        """Renders a Record's row or pill only once, since it looks the same in every list."""
        key = (template, record.id, is_brief)
        if key not in self._snippets:
            self._snippets[key] = Markup(self._template(template).render(record=record, is_brief=is_brief))
        return self._snippets[key]
