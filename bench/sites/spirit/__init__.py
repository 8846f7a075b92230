"""django-spirit, set up as its project template does."""
