"""What git knows of the Records: `replay` reads every past commit, and `history_of` filters what it found."""
