"""The account pages and the site admin pages."""
