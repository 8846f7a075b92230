"""Full addresses, for links that leave the site."""

from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    return f"{settings.RPOL_URL}{path}" if settings.RPOL_URL else request.build_absolute_uri(path)
