"""`bankbook serve`, and what the plugin adds to `mkdocs serve`: a site that is rebuilt as its files change."""
