"""How much anyone may send, and how often."""
