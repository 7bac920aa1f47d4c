"""Step 3, settle: makes one status of all the statements."""
