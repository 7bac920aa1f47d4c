"""`bankbook check`: which findings in a repo break a rule that is in force there, and which are excused."""
