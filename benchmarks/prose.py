"""Bodies of real prose, put together from the sections of public decision records."""

import random
import re
from pathlib import Path

CORPORA = Path(__file__).resolve().parents[2] / "shared/corpora"
BODY_SIZE = 4000
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def shared_documents():
    return [file for folder in ("adr", "more") for file in (CORPORA / folder).rglob("*.md")]


class Prose:
    """Deals out sections at random, so that any number of bodies can be made and no two are the same."""

    def __init__(self, files, seed=1):
        self.random = random.Random(seed)
        sections = (section for file in sorted(files) for section in sections_of(file.read_text(encoding="utf-8")))
        self.sections = [section for section in sections if 100 < len(section) < BODY_SIZE]

    def body(self, links):
        """About 4 KB with its markup as it stands. Its own relative links lead nowhere, so they make warnings."""
        parts = []
        while sum(map(len, parts)) < BODY_SIZE * 0.85:
            parts.append(self.random.choice(self.sections))
        see = " ".join(f"See [another Record]({link})." for link in links)
        return "\n\n".join([*parts, "## Links", see])


def sections_of(text):
    """Each heading below the title, with its text. A `#` in a code block starts no section."""
    sections, is_in_code = [], False
    for line in _FRONT_MATTER.sub("", text).splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            is_in_code = not is_in_code
        if line.startswith("##") and not is_in_code:
            sections.append([])
        if sections:
            sections[-1].append(line)
    return ["\n".join(lines).strip() for lines in (sections[:-1] if is_in_code else sections)]
