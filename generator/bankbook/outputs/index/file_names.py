"""Where the index's files are. docs/reference/formats.md describes them."""

FORMAT = 2
INDEX_FILE = "api/index.json"
PORTAL_FILE = "api/portal.json"
PAGES_FILE = "api/pages.json"
HISTORY_FILE = "past/history.json"  # within a build
CLAUSE_IDS_FILE = "clauses/ids.json"
RECORDS, MEMORIES, PAGES = "records", "memories", "pages"
BOUNDARIES, VOCABULARY, TITLE_WORDS = "shards", "words", "titles"
MEMORIES_PER_FILE = 50
CARDS_PER_FILE = 20


def in_build(build: str, name: str) -> str:
    """Gives a file's path under its build's hash, which keeps a reader from mixing two builds."""
    return f"api/{build}/{name}"


def clauses_file(position: int) -> str:
    """Names the file with the body of the Record at this position."""
    return f"clauses/{position}.json"


def cards_file(number: int) -> str:
    """Names the file with what a list shows of one batch of Records or pages."""
    return f"cards/{number}.json"


def memories_file(number: int) -> str:
    """Names the file with one batch of Memories."""
    return f"{MEMORIES}/{number}.json"


def search_file(collection: str, part: int | str) -> str:
    """Names a file of a collection's search index: a shard by its number, or BOUNDARIES, VOCABULARY or TITLE_WORDS."""
    return f"search/{collection}-{part}.json"
