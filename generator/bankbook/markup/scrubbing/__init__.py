"""Takes private spans, credentials and home folders out of text."""
