"""Thin layers for other tools. Each needs its own extra, and nothing else imports them."""
