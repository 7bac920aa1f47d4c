"""The comments that mark what `connect` writes into a repo's files."""

BEGIN, END = "<!-- bankbook:connect:begin -->", "<!-- bankbook:connect:end -->"
WRITTEN_BY = "written by `bankbook connect --rules`; change the Records"


def lines_of_rules(file: str, text: bytes) -> range:
    """The numbers of the lines that `connect --rules` wrote in a file, from its mark to its section's end."""
    start = text.find(WRITTEN_BY.encode()) if file.endswith((".md", ".mdc")) else -1
    if start < 0:
        return range(0)
    end = text.find(END.encode(), start)
    if end < 0:
        end = len(text)
    return range(text.count(b"\n", 0, start) + 1, text.count(b"\n", 0, end) + 2)
