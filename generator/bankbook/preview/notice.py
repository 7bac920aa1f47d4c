"""What a preview adds to a page, to say what is wrong with the files."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from bankbook.text.words import counted

_MOST_LINES = 50
# It may lie on a page without the theme, so each of the theme's colours has a fallback.
_STYLE = """<style>
[data-bb-notice]{position:fixed;inset:auto 0 0;z-index:9;display:flex;flex-direction:column;pointer-events:none;
font:14px/1.5 system-ui,sans-serif}
[data-bb-notice]>*{pointer-events:auto}
[data-bb-notice] ul{margin:0;padding:0;list-style:none;font:13px/1.5 ui-monospace,monospace;white-space:pre-wrap;
overflow-wrap:anywhere}
[data-bb-notice] li{padding:4px 0}
[data-bb-findings]{max-height:45vh;overflow:auto;padding:14px 20px;background:#6d1a15;color:#fff}
[data-bb-warnings]{align-self:flex-end;max-width:min(720px,100% - 24px);margin:12px;border:1px solid #b7791f;
border-radius:8px;background:var(--md-default-bg-color,#fff);color:var(--md-default-fg-color,#222);
box-shadow:0 2px 10px #0003}
[data-bb-warnings] summary{padding:5px 12px;border-radius:7px;background:#e0a0302b;font-weight:600;cursor:pointer}
[data-bb-warnings][open] summary{border-radius:7px 7px 0 0}
[data-bb-warnings] ul{max-height:35vh;overflow:auto;padding:6px 12px}
@media print{[data-bb-warnings]{display:none}}
</style>"""
# The list stays open across reloads, since each mended warning brings one.
_WARNINGS = """<details data-bb-warnings ontoggle="sessionStorage.bankbookWarnings = this.open">
<summary>{count}</summary><ul tabindex="0">{lines}</ul></details>
<script>document.currentScript.previousElementSibling.open = sessionStorage.bankbookWarnings === "true"</script>"""
_ERRORS = """<div role="alert" tabindex="0" data-bb-findings><strong>{lead}</strong><ul>{lines}</ul></div>"""


class Notice(NamedTuple):
    """Errors say why the site is not that of the files as they are now. Warnings didn't stop it."""

    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    has_site: bool = True  # whether any build has gone well yet

    def as_html(self) -> str:
        """The notice for the end of a page's body; empty if all is well."""
        parts = []
        if self.warnings:
            parts.append(_WARNINGS.format(count=counted(len(self.warnings), "warning"), lines=_lines(self.warnings)))
        if self.errors:
            stale = "The last edit can’t be built, so this is the last good site."
            lead = stale if self.has_site else "The site can’t be built yet."
            parts.append(_ERRORS.format(lead=lead, lines=_lines(self.errors)))
        return f'<aside data-bb-notice aria-label="Preview">{_STYLE}{"".join(parts)}</aside>' if parts else ""


def with_addition(page: bytes, addition: str) -> bytes:
    """A page with some HTML at the end of its body."""
    end = page.rfind(b"</body>") if b"</body>" in page else len(page)
    # As references, since a hand-written page may be in any encoding.
    return page[:end] + addition.encode("ascii", "xmlcharrefreplace") + page[end:]


def _lines(messages: Sequence[str]) -> str:
    listed = list(messages[:_MOST_LINES])
    if len(messages) > _MOST_LINES:
        listed.append(f"{len(messages) - _MOST_LINES:,} more: see the terminal.")
    return "".join(f"<li>{html.escape(message)}</li>" for message in listed)
