"""The read-only MCP server: shapes, the answers in them, and the wiring to the SDK."""
