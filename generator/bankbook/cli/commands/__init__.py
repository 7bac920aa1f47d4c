"""The commands, one module for each group in --help. A command's docstring is its help."""
