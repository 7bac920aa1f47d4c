"""The words that documents use about themselves, in each language that is read."""
