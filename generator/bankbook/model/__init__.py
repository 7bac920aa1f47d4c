"""What Bankbook knows, as plain typed objects and pure functions. No I/O."""
