"""Who may read and do what. Each loader fetches and authorises, beside its list filter.

What a reader may not know of raises Http404. What they may not do raises PermissionDenied,
with a reason that they can read.
"""
