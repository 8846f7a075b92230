"""Backups: one file that any later release can load, into either kind of database."""
