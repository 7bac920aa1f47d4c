"""Pure functions on words: printable characters, dates, search terms and slugs."""
