"""Reading what an author typed against the game's cast. Planning never rolls or writes.

An action then plays the plan, and calls each effect's `apply` to write its rows.
"""
