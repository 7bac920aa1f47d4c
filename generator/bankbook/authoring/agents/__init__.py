"""What `connect` writes into a Consumer repo, for its coding agents."""
