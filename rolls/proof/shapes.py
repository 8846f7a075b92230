"""Shapes."""
MAX_BODY_BYTES = 2**20
