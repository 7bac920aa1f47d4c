"""What the workflows do around a build: fetch Sources, compare with a base, and guard the deploy."""
