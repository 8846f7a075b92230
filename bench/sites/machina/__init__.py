"""django-machina, set up as its manual says."""
