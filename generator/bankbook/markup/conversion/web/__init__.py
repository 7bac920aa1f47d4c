"""Reads a web page, as wikis, word processors and site generators write one."""
