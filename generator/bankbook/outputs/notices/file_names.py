"""Where a site's feeds and calendars are."""

from bankbook.model.catalog import Catalog
from bankbook.text.words import path_under

FEED_FILE = "feed.xml"
CALENDAR_FILE = "calendar.ics"


def overridable_paths(catalog: Catalog) -> dict[str, str]:
    """The paths of the calendars and of the repos' and owners' feeds, with the title that each has in a navigation.

    A hand-written file at one of these paths is published instead.
    """
    owners = [path_under("owners", owner) for owner in catalog.by_owner]
    folders = [*(path_under("repos", repo) for repo in catalog.consumers), *owners]
    return {one + FEED_FILE: "Feed" for one in folders} | {one + CALENDAR_FILE: "Calendar" for one in ("", *owners)}
