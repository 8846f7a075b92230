"""Telling readers of new posts, by mail and by feed."""
