"""Code that runs inside a forum's own process, with that forum's settings and packages."""
