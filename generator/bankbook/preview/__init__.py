"""`bankbook serve`: a site on loopback that is rebuilt as its files change."""
