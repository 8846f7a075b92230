"""The site: settings, URLs, accounts and the `rpol` command."""
