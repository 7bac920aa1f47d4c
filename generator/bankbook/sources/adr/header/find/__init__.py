"""Step 1, find: collects what a document states about itself."""
