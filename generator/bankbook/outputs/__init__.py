"""What is written from an Edition: the portal, the index and the Digest."""
