"""Where the index's files are. docs/formats.md describes them."""

FORMAT = 2
INDEX_FILE = "api/index.json"
PORTAL_FILE = "api/portal.json"
PAGES_FILE = "api/pages.json"
HISTORY_FILE = "past/history.json"  # within a build
RECORDS, MEMORIES, PAGES = "records", "memories", "pages"
MEMORIES_PER_FILE = 50
CARDS_PER_FILE = 20


def in_build(build: str, name: str) -> str:
    """Gives a file's path under its build's hash, which keeps a reader from mixing two builds."""
    return f"api/{build}/{name}"


def prose_file(position: int) -> str:
    """Names the file with the body of the Record at this position."""
    return f"prose/{position}.json"


def cards_file(number: int) -> str:
    """Names the file with what a list shows of one batch of Records or pages."""
    return f"cards/{number}.json"


def memories_file(number: int) -> str:
    """Names the file with one batch of Memories."""
    return f"{MEMORIES}/{number}.json"


def shard_file(collection: str, shard: int) -> str:
    """Names the file with one shard of a collection's search index."""
    return f"search/{collection}-{shard}.json"


def boundaries_file(collection: str) -> str:
    """Names the file with the terms at which a collection's shards begin."""
    return f"search/{collection}-shards.json"


def vocabulary_file(collection: str) -> str:
    """Names the file with a collection's words, for completing and correcting queries."""
    return f"search/{collection}-words.json"


def title_words_file(collection: str) -> str:
    """Names the file with the words of a collection's titles."""
    return f"search/{collection}-titles.json"
