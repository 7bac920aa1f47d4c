"""What stands on a page. Places are in points from its top left corner, once its text is turned upright."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle on a page."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """The smallest that holds them all."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        """Its width."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """Its height."""
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        """The height of its centre."""
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """How far the two overlap from side to side. It is negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        """How far the two overlap from top to bottom. It is negative for a gap."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level_with(self, other: "Box") -> bool:
        """Whether the two could be on one line."""
        return self.shared_height(other) > 0.5 * min(self.height, other.height)

    def holds_centre_of(self, other: "Box") -> bool:
        """Whether the other's centre is inside it."""
        return self.left <= (other.left + other.right) / 2 <= self.right and self.top <= other.middle <= self.bottom


class TypeStyle(NamedTuple):
    """How text is set."""

    size: float
    is_bold: bool = False
    is_monospaced: bool = False
    colour: tuple[int, ...] = (0, 0, 0)
    angle: int = 0  # in degrees


@dataclass(slots=True)
class Word:
    """A word, or the part of one that has one style."""

    text: str
    box: Box
    style: TypeStyle
    follows_space: bool = True
    href: str = ""
    is_hidden: bool = False
    start: float | None = None  # its exact place, if the file moves there without a space, as to a cell
    is_struck_out: bool = False
    is_raised: bool = False


def text_of_words(words: Iterable[Word]) -> str:
    """The words with their spaces."""
    return "".join(" " * word.follows_space + word.text for word in words).strip()


def usual_style(words: Iterable[Word]) -> TypeStyle:
    """The style that most of their letters have."""
    letters: Counter[TypeStyle] = Counter()
    for word in words:
        letters[word.style] += len(word.text)
    return max(letters, key=letters.__getitem__)


@dataclass(eq=False)
class PdfLine:
    """Words side by side, with no wide gap or rule between them. Each cell of a table's row has its own."""

    words: list[Word]
    page: int  # from 1
    has_rule_above: bool = False
    has_rule_before: bool = False
    is_artifact: bool = False  # the file says that it is no part of the content
    is_note: bool = False  # our own words, in the place of something that is left out

    def __post_init__(self) -> None:
        self.box = Box.around(word.box for word in self.words)
        self.style = usual_style(self.words)

    @property
    def text(self) -> str:
        """Its words."""
        return text_of_words(self.words)


@dataclass
class PdfPage:
    """One page's lines, in the file's order."""

    number: int
    box: Box
    lines: list[PdfLine]
    stamps: list[str] = field(default_factory=list)  # watermarks, stamps and notes that are laid over it
    hidden: list[str] = field(default_factory=list)
    is_alone: bool = False  # it is the only page
    is_scanned: bool = False
    has_drawn_watermark: bool = False
    has_comments: bool = False


def in_rows(lines: Iterable[PdfLine]) -> list[list[PdfLine]]:
    """Groups the lines that follow each other at one height."""
    rows: list[list[PdfLine]] = []
    for line in lines:
        if rows and rows[-1][-1].page == line.page and rows[-1][-1].box.is_level_with(line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def text_of_lines(lines: Iterable[PdfLine]) -> str:
    """The words of several lines, on one."""
    return " ".join(line.text for line in lines)
