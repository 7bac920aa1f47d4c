"""`bankbook serve`: a site that is rebuilt as its files change."""
