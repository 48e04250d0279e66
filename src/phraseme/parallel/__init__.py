"""One task over blocks or files, in one process or many."""
