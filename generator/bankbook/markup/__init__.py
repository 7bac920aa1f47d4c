"""Bytes to a Document, a Document to safe HTML and Clauses, and the scrubber. No I/O."""
