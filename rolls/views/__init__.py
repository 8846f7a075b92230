"""The roller lab, and the admin's pages for rollers."""
