"""Bytes to a Document, a Document to safe HTML and prose, and the scrubber. No I/O."""
