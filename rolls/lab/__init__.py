"""Trying rollers, and letting them into play."""
