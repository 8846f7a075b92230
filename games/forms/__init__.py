"""The fields that pages ask for. The rules are in `actions`, which the API shares."""
