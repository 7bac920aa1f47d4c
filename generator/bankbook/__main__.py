"""Starts the command."""

import sys


def start() -> None:
    """The command is imported here, so that Ctrl-C while it loads gives no traceback either."""
    try:
        from bankbook.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    start()
