"""Everything that calls out: SharePoint, Copilot, GitHub and other git hosts."""
