"""The edge: files, git, the clock and other processes."""
