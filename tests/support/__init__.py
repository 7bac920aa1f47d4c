"""What the tests build their own inputs with."""
