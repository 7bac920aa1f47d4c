"""Everything that was read: loading, links, checks, and the one filter that makes an Edition of it."""
