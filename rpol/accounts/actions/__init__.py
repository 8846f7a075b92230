"""Every write to accounts. A refusal is a ValidationError that a person can read."""
