"""This site, with its own settings."""
