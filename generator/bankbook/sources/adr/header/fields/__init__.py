"""The rest of a header: title, number, summary, people, scope and dates."""
