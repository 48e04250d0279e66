"""Ready models for non-commercial use, which phraseme finds by this package's name."""
