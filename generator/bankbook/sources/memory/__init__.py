"""Agents' memory stores. Each system is one file here and one row in `systems`."""
