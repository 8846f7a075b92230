"""Unsent writing."""
