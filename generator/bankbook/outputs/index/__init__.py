"""The compiled index in site/api/, search over it, and the queries that the CLI and MCP share."""
