"""Facts about a roll that a GM may want to look at."""
