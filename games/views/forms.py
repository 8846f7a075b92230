"""The steps that every page with a form shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict

from rolls.dice import Refusal
from rolls.ledger import LedgerError

P = ParamSpec("P")

CHANGED_MEANWHILE = (
    "These notes were changed on another page while you wrote. Both versions are below. "
    "Keep what you want, and save again."
)


def login_required(
    view: Callable[Concatenate[HttpRequest, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Django's would redirect a form whose login has lapsed, and its text would be lost."""

    @wraps(view)
    def checked(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, *args, **kwargs)
        if request.method == "POST":
            raise PermissionDenied("Your login has ended, so nothing was saved. Log in again.")
        return redirect_to_login(request.get_full_path())

    return checked


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def account_id(request: HttpRequest) -> int:
    """For a view behind `login_required`."""
    assert request.user.pk is not None
    return request.user.pk


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Show an action's refusal on the form, which still holds what was typed."""
    try:
        yield
    except (Refusal, LedgerError) as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For a button or a one-line form, whose page is about to be loaded again."""
    try:
        yield
    except (Refusal, LedgerError) as refusal:
        messages.error(request, str(refusal))


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """A small form's values, or its first error as a refusal."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
