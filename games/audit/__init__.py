"""The audit log: its timeline, its flags and its checks."""
