"""Everything that calls out: SharePoint, Copilot, Azure, GitHub and other git hosts."""
