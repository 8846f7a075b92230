"""The forum: games, characters, threads and posts."""
