"""Rebuilding and measuring the ready models: ``python -m scripts.ready --data DIR [LANG...]``."""
