"""The least that a Django forum could do."""
