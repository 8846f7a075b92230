"""Every write, named for what the user does. Each is atomic and checks the user's rights.

Bad input raises Refusal, and a missing right raises PermissionDenied.
"""
