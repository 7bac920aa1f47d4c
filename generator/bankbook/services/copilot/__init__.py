"""Microsoft 365 Copilot: the Digest mirrored into SharePoint, and an agent over that folder."""
