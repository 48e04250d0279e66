"""Measurements whose results the docs quote."""
