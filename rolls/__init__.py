"""Dice, the ledger that records them, and the proofs that let anyone check."""
