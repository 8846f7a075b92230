"""Accounts. Everything inside a game is made through the product, by `tests.cast`."""

import factory
from django.conf import settings

PASSWORD = "correct horse battery"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = settings.AUTH_USER_MODEL

    username = factory.Sequence(lambda n: f"account{n}")
    password = factory.django.Password(PASSWORD)
