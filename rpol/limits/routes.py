"""Which requests are rate-limited. The numbers are in the settings, as RPOL_RATE_LIMITS."""

from django.http import HttpRequest

# Accepted posts have RPOL_POST_RATE. Refused ones still hold the game's lock while they are read.
REFUSALS = "refused posts"

WRITES = {
    REFUSALS: {"reply", "edit_post", "ask_to_join", "api:posts", "api:post", "api:join_requests"},
    "previews": {"preview_reply", "preview_edit", "roll_builder", "api:preview"},
    "uploads": {"edit_sheet", "set_portrait", "api:portrait"},
    "reports": {"report_post", "api:report", "lab_report"},
}
ANY_METHOD = {
    "searches": {"search", "fairness", "api:search"},
    "downloads": {
        *("game_book", "game_export", "thread_book", "thread_export"),
        *("api:game_book", "api:game_export", "api:thread_book", "api:thread_export"),
        *("ledger", "roll_log_csv", "roll_log_json", "api:ledger", "api_schema"),
    },
    "trials": {"lab"},
}

_WRITES = {route: kind for kind, routes in WRITES.items() for route in routes}
_ANY_METHOD = {route: kind for kind, routes in ANY_METHOD.items() for route in routes}


def kind_of(request: HttpRequest) -> str | None:
    route = request.resolver_match.view_name if request.resolver_match else ""
    if route in _ANY_METHOD or request.method not in {"POST", "PUT", "PATCH"}:
        return _ANY_METHOD.get(route)
    if route in {"reply", "edit_post"} and request.POST.keys() & {"preview", "as_text"}:
        return "previews"
    return _WRITES.get(route)
