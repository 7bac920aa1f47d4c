"""Takes the tags of site generators out of Markdown. None is ever run."""
