"""Signs that a document or a folder holds policies, and that an HTML file is no document at all."""

import re
from pathlib import Path

from bankbook.model.formats import PDF, WORD, format_of, is_an_index, stem_of
from bankbook.text.languages import one_of, phrases
from bankbook.text.words import bare, spaced

_OPENING_BYTES = 30_000
_POLICY = re.compile(rf"{one_of('names.policies')}\b")  # perhaps as the end of a compound
_STANDARD = re.compile(r"^standards? |\bstandards?$")
_COLLECTION_WORDS = {"docs", "documents", "library", "set", "manual", "and", "procedures", "guidelines", "guidance"}
_FOLDER_WORDS = {*phrases("names.policies"), "standard", "standards"}
_TITLE = re.compile(r"(?im)^(?:title|name):(.+)|^[#=] (.+)|<(?:title|h1)\b[^<>]*>([^<]+)|^(.+)\n===")
_ABOUT_ITSELF = re.compile(r"(?i)\bthis (?:policy|standard) (?:applies|is|covers|defines|describes|establishes|sets)\b")
# "Password policy review" and "Review: Password policy" are about a policy.
_REPORT = re.compile(r"\b(?:review|report|validation|feedback|analysis|checklist)$")
# Manuals and proposals say "must" too, but seldom once in so many words.
_DUTIES = {"must", "shall"}
_MOST_WORDS_FOR_A_DUTY = 200
_BUILT_FOLDERS = {"_site", "_build", "_book", "build", "dist", "htmlcov"}
_FILES_OF_A_SITE = ("sitemap.xml", "searchindex.js", "search/search_index.json", ".buildinfo")
_GENERATED = re.compile(
    r"(?i)<meta[^<>]*generator[^<>]*(?:hugo|jekyll|mkdocs|zensical|sphinx|docusaurus|eleventy|gatsby|astro|antora|"
    r"vitepress|vuepress|doxygen|javadoc)"
)
_TEMPLATE = re.compile(r"\{%-? *(?:extends|block)\b|\{\{-? *(?:content|define|block|partial|template)\b|<%=? *yield\b")


def is_named_for_policies(folder: Path) -> bool:
    """Whether its name is like "security-policies" or "Policy documents". "policy-engine" doesn't count."""
    words = [word for word in bare(spaced(folder.name)).split() if word not in _COLLECTION_WORDS]
    return bool(words) and words[-1] in _FOLDER_WORDS


def looks_like_a_policy(path: Path) -> bool:
    """Whether a document's name, its title or a sentence about itself says that it is one. It parses nothing."""
    text = _opening_of(path)
    found = _TITLE.search(text)
    title = "".join(found.groups("")) if found else ""
    names = [path.parent.name if is_an_index(path.name) else stem_of(path.name), title]
    if any(_REPORT.search(bare(spaced(name[:200].partition(": ")[0]))) for name in names):
        return False
    return any(map(_names_a_policy, names)) or bool(_ABOUT_ITSELF.search(text))


def reads_as_rules(title: str, text: str) -> bool:
    """Whether a document that has been read calls itself a policy, or is full of duties."""
    words = bare(text).split()
    duties = sum(word in _DUTIES for word in words)
    return _names_a_policy(title) or (duties > 1 and len(words) <= duties * _MOST_WORDS_FOR_A_DUTY)


def is_part_of_a_site(page: Path, top: Path) -> bool:
    """Whether an HTML file was made by a site generator, or is one of its templates."""
    for folder in page.parents:
        if not folder.is_relative_to(top):
            break
        is_built = folder != top and folder.name in _BUILT_FOLDERS
        if is_built or any((folder / name).exists() for name in _FILES_OF_A_SITE):
            return True
    text = _opening_of(page)
    return bool(_GENERATED.search(text) or _TEMPLATE.search(text))


def _names_a_policy(name: str) -> bool:
    words = bare(spaced(name[:200]))
    return bool(_POLICY.search(words) or _STANDARD.search(words))


def _opening_of(path: Path) -> str:
    if format_of(path.name) in (WORD, PDF) or not path.is_file():
        return ""
    try:
        with path.open("rb") as stream:
            return stream.read(_OPENING_BYTES).decode("utf-8", "replace")
    except OSError:
        return ""
