"""Pure functions from bytes and text to values: decoding, front matter, dates, Markdown, search terms, scrubbing."""
