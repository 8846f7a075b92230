"""Who wants to hear of new posts, and the mail that is waiting to go."""
