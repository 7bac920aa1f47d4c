"""Reads a document's header. `reader.py` calls the four steps: find, read, settle and veto."""
