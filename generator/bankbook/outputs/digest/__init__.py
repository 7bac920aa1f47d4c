"""The Records in force, written to be read alone: one outline, as text and as Word."""
