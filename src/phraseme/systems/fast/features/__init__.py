"""What can be said of a word, a pair of words and a set of words. Start at `templates`."""
