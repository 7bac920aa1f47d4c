"""Bankbook: what is in force for this team or repo today, and why.

The stable surface is the `bankbook` command, the MkDocs plugin, the site's files and the MCP tools.
"""

from bankbook.version import __version__

__all__ = ["__version__"]
