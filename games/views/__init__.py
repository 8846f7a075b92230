"""The pages. Each reads the request, calls `access` and an action, and answers."""
