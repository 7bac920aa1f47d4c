"""The text or Word file that --out names."""

from pathlib import Path

from bankbook.model.body import Block
from bankbook.model.finding import UsageError
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.word import to_word
from bankbook.system.files import write_atomically


def check_document_name(out: Path) -> None:
    """Refuses a file that is neither text nor Word."""
    if out.suffix.lower() not in (".txt", ".docx"):
        raise UsageError("--out must end in .txt or .docx")


def write_document(out: Path, blocks: list[Block]) -> None:
    """Writes blocks, of which the first is the title, as text or as Word, by the file's name."""
    if out.suffix.lower() == ".docx":
        write_atomically(out, to_word(blocks, blocks[0].text))
    else:
        write_atomically(out, to_text(blocks).encode())
