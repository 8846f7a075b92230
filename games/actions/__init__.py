"""Where every write starts. docs/architecture.md says which actions check and lock what.

Each checks what it sets against the model. Bad input raises Refusal, and a missing right raises
PermissionDenied.
"""
