"""Lists of expressions: reading them, matching them, naming what is found, and extracting them."""
