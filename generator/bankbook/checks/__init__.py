"""Records in, Findings out. Each rule is one function that prints nothing."""
