"""Django's sessions in the database, with the query that every request makes compiled once."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from rolls.prepared import prepared


# Django salts each session with this class's name, so another name would log everyone out.
class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data, expires in _stored(self.session_key):
            if expires > timezone.now():
                return self.decode(data)
        return super().load()


@prepared
def _stored(key: str | None) -> QuerySet[Session, tuple[str, datetime]]:
    return Session.objects.filter(pk=key).values_list("session_data", "expire_date")
