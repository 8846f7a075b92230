"""A stored post and a reader go in; what that reader may see comes out.

Pages, the API, quotes, search, mail and exports all read posts through here.
"""
