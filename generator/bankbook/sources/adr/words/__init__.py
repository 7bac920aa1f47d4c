"""Looks up the words that documents use about themselves. The words are in text/languages/."""
