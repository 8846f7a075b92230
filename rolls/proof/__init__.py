"""The ledger's cryptography and its offline verifier. Nothing here imports Django."""
