"""What every template may know about the site."""

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    return {"instance": settings.RPOL_INSTANCE, "site_has_mail": settings.RPOL_MAIL}
