"""What to build: the settings in mkdocs.yml, and the Sources that they or the command line name."""
