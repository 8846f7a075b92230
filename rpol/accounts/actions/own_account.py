"""What members change about their own accounts."""

from allauth.account.models import EmailAddress
from django.db import transaction
from knox.models import AuthToken

from rpol.accounts.models import User


def set_time_zone(*, user: User, time_zone: str) -> None:
    user.time_zone = time_zone
    user.save(update_fields=["time_zone"])


@transaction.atomic
def set_email(*, user: User, email: str) -> None:
    # allauth keeps its own copy, through which the old address could still reset the password.
    EmailAddress.objects.filter(user=user).delete()
    user.email = email.lower()
    user.save(update_fields=["email"])


def create_token(*, user: User) -> str:
    """Only a hash is stored, so this is the one chance to read the token."""
    _, token = AuthToken.objects.create(user)
    return str(token)


def revoke_token(*, user: User, token_key: str) -> None:
    AuthToken.objects.filter(user=user, token_key=token_key).delete()
