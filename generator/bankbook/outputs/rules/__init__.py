"""The rules that bind one repo, picked and worded for coding agents and pull requests."""
