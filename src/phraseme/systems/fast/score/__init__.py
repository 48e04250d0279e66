"""From proposals to scored, categorised candidates."""
