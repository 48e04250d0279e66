"""The ready `accurate` models, which phraseme finds by this package's name."""
