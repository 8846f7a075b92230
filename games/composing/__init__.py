"""Reading what an author typed against the game's cast. Nothing here rolls or writes."""
