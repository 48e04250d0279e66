"""Which sets of words are worth scoring: seen expressions, listed ones, and linked words."""
