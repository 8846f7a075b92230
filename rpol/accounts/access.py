"""Who may sign up, and who may use the admin pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from games.access.joining import invitation_is_open
from rpol.accounts.models import SignupRule, SiteInvitation, SitePolicy, User

SITE_INVITATION_KEY = "site_invitation"
GAME_INVITATION_KEY = "invitation"

View = Callable[..., HttpResponse]


class MemberRequest(HttpRequest):
    """A request that has passed `login_required`."""

    user: User


def may_sign_up(request: HttpRequest) -> bool:
    rule = SitePolicy.current().signup
    if rule != SignupRule.INVITATION:
        return rule == SignupRule.OPEN
    if SiteInvitation.objects.filter(token=request.session.get(SITE_INVITATION_KEY, "")).exists():
        return True
    game_token = request.session.get(GAME_INVITATION_KEY)
    return game_token is not None and invitation_is_open(game_token)


def admin_required(view: View) -> View:
    @wraps(view)
    def checked(request: MemberRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied("Only the site's admins can use this page.")
        return view(request, **kwargs)

    return never_cache(login_required(checked))
