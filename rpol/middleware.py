"""The little that the site does round every request."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]


def use_readers_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        with timezone.override(user.zone if user.is_authenticated else None):
            return get_response(request)

    return middleware


def keep_search_engines_out(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if settings.RPOL_INSTANCE != "live":
            response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return middleware
