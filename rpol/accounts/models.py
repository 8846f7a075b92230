"""Accounts, and the rules and invitations for getting one."""

from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower

# ASCII only: both databases fold its case alike, and no name can pass for another.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z",
        "Use unaccented letters, digits and . _ - with no spaces, and begin with a letter or "
        "digit. Your characters can have any name.",
    )
]


class User(AbstractUser):
    """An account. An admin is `is_staff`; a suspended or anonymised one is not `is_active`."""

    username = models.CharField(
        "user name", max_length=40, unique=True, validators=USERNAME_VALIDATORS
    )
    time_zone = models.CharField(max_length=64, default="UTC")
    anonymised_at = models.DateTimeField(null=True, blank=True)
    # Part of every session's signature, so raising it logs the account out everywhere.
    session_generation = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That user name is taken.",
            )
        ]
