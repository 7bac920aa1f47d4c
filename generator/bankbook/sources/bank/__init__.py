"""A Bank: memory-bank.yaml and the Records in its folders."""
