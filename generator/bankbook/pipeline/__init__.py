"""The whole job: load the Sources, make an Edition of them, and build the site."""
