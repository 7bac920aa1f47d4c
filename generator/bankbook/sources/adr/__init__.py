"""ADR folders, read by their conventions. A sloppy file gives warnings, and never a guess that it binds."""
