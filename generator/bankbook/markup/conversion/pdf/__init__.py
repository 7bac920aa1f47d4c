"""Reads a PDF as a tree of HTML elements. `reader.py` has the steps in order."""
