"""Prints policy sets for policy_sets.py to read: python benchmarks/print_policies.py SETS OUT

Each document becomes a PDF from Chromium, and a PDF and a web page from LibreOffice, with running headers and page
numbers. It needs pandoc, `chromium-headless-shell` and `soffice` on the PATH.
"""

import html
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from playwright.sync_api import sync_playwright

from bankbook.markup.conversion.asciidoc import prepare_asciidoc
from policy_sets import labels_of

STYLE = "<style>body{font:11pt sans-serif} td,th{border:1px solid #999} pre{white-space:pre-wrap}</style>"
MARGIN = '<div style="font-size:8px;margin:0 40px">{}</div>'
PAGE_NUMBER = 'Page <span class="pageNumber"></span> of <span class="totalPages"></span>'


def converted(file, title, writer):
    """A document as pandoc writes it, with its title at the top."""
    text, reader = file.read_text(encoding="utf-8"), "markdown-tex_math_dollars+lists_without_preceding_blankline"
    if file.suffix == ".adoc":  # pandoc can't parse every chapter as it is
        text, reader = prepare_asciidoc(text).data.decode(), "asciidoc"
    elif text.startswith("name:"):
        text = f"---\n{text}"
    elif f"# {title}" in text.splitlines():
        title = ""
    command = ["pandoc", "--sandbox", "-s", "-f", reader, "-t", writer, "-o", "-", "-M", f"title={title}"]
    options = ["-M", "pagetitle=Document1", "-M", "document-css=false"]
    return subprocess.run([*command, *options], input=text.encode(), capture_output=True, check=True).stdout


def print_from_chromium(page, file, title, target):
    page.set_content(converted(file, title, "html").decode() + STYLE)
    page.pdf(
        path=target,
        display_header_footer=True,
        header_template=MARGIN.format(f"Example Corp | {html.escape(title)}"),
        footer_template=MARGIN.format(PAGE_NUMBER),
        margin=dict.fromkeys(("top", "bottom", "left", "right"), "22mm"),
    )


def save_for_libreoffice(file, title, target):
    target.write_bytes(converted(file, title, "docx"))
    document = docx.Document(target)
    document.sections[0].header.paragraphs[0].text = f"Example Corp | {title}"
    footer, number = document.sections[0].footer.paragraphs[0], OxmlElement("w:fldSimple")
    number.set(qn("w:instr"), "PAGE")
    footer.text = "Page "
    footer._p.append(number)
    document.save(target)


def print_set(page, policy_set, out):
    """The files are numbered, so that no name gives a title away."""
    rows = [row for row in labels_of(policy_set)[1] if row["status"] != "skip"]
    kinds = (("chromium", "pdf"), ("libreoffice", "pdf"), ("libreoffice", "html"))
    folders = {kind: out / "-".join(kind) / policy_set.name for kind in kinds}
    for (_, suffix), folder in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        lines = [f"doc{number}.{suffix}\t{row['title']}\t{row['status']}" for number, row in enumerate(rows)]
        (folder / "expected.tsv").write_text("\n".join(["# folder=.", "path\ttitle\tstatus", *lines]), encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        for number, row in enumerate(rows):
            file = policy_set / row["path"]
            print_from_chromium(page, file, row["title"], folders["chromium", "pdf"] / f"doc{number}.pdf")
            save_for_libreoffice(file, row["title"], Path(scratch, f"doc{number}.docx"))
        office = ["soffice", f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}", "--headless"]
        for suffix in ("pdf", "html"):
            options = ["--convert-to", suffix, "--outdir", folders["libreoffice", suffix]]
            subprocess.run([*office, *options, *Path(scratch).glob("*.docx")], capture_output=True, check=True)


def main(sets, out):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell")).new_page()
        page.route("**/*", lambda route: route.abort())
        for labels in sorted(Path(sets).rglob("expected.tsv")):
            print_set(page, labels.parent, Path(out))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
