from functools import partial

import lxml.html

from bankbook.corpus.health import examine
from bankbook.corpus.rendering import render_all
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.pages import all_pages
from bankbook.system.workers import Workers


def written_pages(edition):
    """Each generated page as a tree of elements, by its path."""
    find_concerns = partial(examine, edition.catalog, edition.clauses)
    portal = Portal(edition, render_all(edition.bodies, Workers()), find_concerns)
    return {page.path: lxml.html.fromstring(f"<div>{page.write()}</div>") for page in all_pages(portal)}
