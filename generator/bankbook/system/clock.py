"""The one place that reads the date."""

import datetime as dt


def today() -> dt.date:
    """Gives today's date in UTC."""
    return dt.datetime.now(dt.UTC).date()
