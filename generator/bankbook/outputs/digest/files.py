"""The Digest's files in the site."""

from bankbook.model.edition import Edition
from bankbook.outputs.digest.packing import Part
from bankbook.outputs.digest.parts import parts
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.whole import entries_in_force, outline
from bankbook.outputs.digest.word import to_word
from bankbook.system.archive import zipped
from bankbook.text.words import as_markdown

TEXT_FILE = "digest/digest.txt"
WORD_FILE = "digest/digest.docx"
PARTS_FOLDER = "digest/parts"
PARTS_ARCHIVE = "digest/parts.zip"


def digest_files(edition: Edition) -> dict[str, bytes]:
    """Gives every file of the Digest, by its path in the site."""
    entries = entries_in_force(edition)
    whole = outline(edition, entries)
    whole_word = to_word(whole, whole[0].text)  # first, since making it takes the most memory
    divided = parts(edition, entries)
    word_parts = {f"{part.name}.docx": to_word(part.blocks, part.blocks[0].text) for part in divided}
    return {
        TEXT_FILE: to_text(whole).encode(),
        WORD_FILE: whole_word,
        PARTS_ARCHIVE: zipped(word_parts, compress=False),
        **{f"{PARTS_FOLDER}/{name}": data for name, data in word_parts.items()},
        **{f"{PARTS_FOLDER}/{part.name}.txt": to_text(part.blocks).lstrip().encode() for part in divided},
        "llms.txt": _llms_txt(edition, divided).encode(),
    }


def _llms_txt(edition: Edition, divided: list[Part]) -> str:
    def link(words: str, path: str) -> str:
        return f"- [{as_markdown(words)}]({edition.site.address(path)})"

    lines = [
        f"# {as_markdown(edition.site.name)}",
        "",
        f"> The decisions, policies and exceptions in force on {edition.day}.",
        "",
        "Only the Records in the Digest bind, each within its own scope and dates. The rest of this site also holds "
        "Records that are not in force, and agents' Memories, which never bind.",
        "",
        "## Digest",
        "",
        f"{link('The whole Digest', TEXT_FILE)}: every Record in force, as plain text",
        "",
        "## The Digest by subject",
        "",
        *(link(part.subject, f"{PARTS_FOLDER}/{part.name}.txt") for part in divided),
        "",
        "## Optional",
        "",
        f"{link('Index', 'api/index.json')}: every Record's header, with its standing",
    ]
    return "\n".join(lines) + "\n"
