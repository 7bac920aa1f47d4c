"""Fills in the files in `templates`."""

import jinja2

from bankbook.authoring.survey.find import Sort
from bankbook.markup.frontmatter import quote
from bankbook.model.source import CONVERTED_SUFFIXES

# Other marks than Jinja's own, which GitHub's expressions use.
_TEMPLATES = jinja2.Environment(
    "<%", "%>", "<<", ">>", loader=jinja2.PackageLoader(__package__), keep_trailing_newline=True, trim_blocks=True
)
_TEMPLATES.filters["yaml"] = quote
_TEMPLATES.globals |= {
    "Sort": Sort,
    "pandoc_names": " -o ".join(f"-iname '*{suffix}'" for suffix in CONVERTED_SUFFIXES),
}


def render(template: str, **values: object) -> str:
    """The text of a template, with some values put in."""
    return _TEMPLATES.get_template(template).render(**values)
