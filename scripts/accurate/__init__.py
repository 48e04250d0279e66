"""Building the ready `accurate` models."""
