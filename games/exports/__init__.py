"""A thread or a game to take away, as one reader sees it: an HTML book, or JSON with the ledger."""
