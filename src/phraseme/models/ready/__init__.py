"""The ready models that allow commercial use: one folder each."""
