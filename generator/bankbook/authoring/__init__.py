"""The only code that edits a user's files. It writes atomically, in the local checkout, and leaves review to git."""
