"""Reads Banks, ADR folders, snapshots and memory stores. Nothing here changes what it reads."""
