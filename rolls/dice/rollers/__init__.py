"""The built-in rollers."""
