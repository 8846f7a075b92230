"""Accounts: who may sign up, log in, use the API and run the site."""
