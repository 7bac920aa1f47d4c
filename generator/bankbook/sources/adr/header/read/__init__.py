"""Step 2, read: works out what each statement means."""
