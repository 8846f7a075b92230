"""Empties the outbox. Any number of senders, on any number of machines, may do so at once.

A sender leases one mailbox with a single UPDATE, sends one mail with no transaction open, and only
then deletes its letters. So a crash can repeat a mail, and never loses one.
"""

import logging
import smtplib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from enum import Enum, auto

from django.core.mail import EmailMessage, get_connection
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.actions.notifications import ask_once_to_confirm
from games.models.notifications import Letter, Mailbox
from games.notifying import mail
from games.notifying.links import address_digest, is_confirmed
from games.notifying.outbox import morning_of, why_no_mail

# Longer than one SMTP conversation in which every step takes the whole of EMAIL_TIMEOUT.
LEASE = timedelta(minutes=5)
FIRST_WAIT = timedelta(seconds=15)
LONGEST_WAIT = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=4)
_LOG_IN_FIRST = 530

log = logging.getLogger(__name__)


class Outcome(Enum):
    SENT = auto()
    NOTHING_TO_SEND = auto()
    WILL_RETRY = auto()
    REFUSED = auto()


def send_due_mail(stopping: Callable[[], bool] = lambda: False) -> Counter[Outcome]:
    """Try each letter that is due, once."""
    outcomes: Counter[Outcome] = Counter()
    if why_no_mail():
        return outcomes
    # Fixed, or a slow server's retries would come due again and the round never end.
    due = Letter.objects.filter(due__lte=timezone.now()).order_by("due", "pk")
    while not stopping():
        free = due.filter(mailbox__leased_until__lte=timezone.now())
        user_id = free.values_list("mailbox", flat=True).first()
        if user_id is None:
            break
        with _lease(user_id) as mailbox:
            if mailbox and (letters := _next_letters(mailbox, due)):
                outcomes[_attempt(mailbox, letters)] += 1
    return outcomes


@contextmanager
def _lease(user_id: int) -> Iterator[Mailbox | None]:
    """The mailbox, unless another sender was quicker."""
    now = timezone.now()
    mailboxes = Mailbox.objects.filter(pk=user_id)
    if not mailboxes.filter(leased_until__lte=now).update(leased_until=now + LEASE):
        yield None
        return
    yield mailboxes.select_related("user").get()
    # After an error the lease runs out by itself, and other mailboxes get their turn meanwhile.
    mailboxes.filter(leased_until=now + LEASE).update(leased_until=now)


def _next_letters(mailbox: Mailbox, due: QuerySet[Letter]) -> list[Letter]:
    """Those that make up the next mail."""
    first = due.filter(mailbox=mailbox).first()
    if first is None or not first.daily:
        return [first] if first else []
    daily, zone = mailbox.letters.filter(daily=True), mailbox.user.zone
    today = morning_of(timezone.now(), zone)
    if mailbox.last_daily and morning_of(mailbox.last_daily, zone) >= today:
        daily.update(due=today + timedelta(days=1))
        return []
    return list(daily.order_by("pk"))


def _attempt(mailbox: Mailbox, letters: Sequence[Letter]) -> Outcome:
    try:
        message = _write(mailbox, letters)
        if message:
            _deliver(message)
        outcome = Outcome.SENT if message else Outcome.NOTHING_TO_SEND
    except DatabaseError:
        raise
    except OSError as error:  # Which includes every SMTP error.
        outcome = Outcome.REFUSED if _is_permanent(error) else Outcome.WILL_RETRY
        # The server's own words may quote the address.
        cause = f"{type(error).__name__} {_code(error) or ''}".strip()
        plan = "dropped" if outcome is Outcome.REFUSED else "will retry"
        log.warning("Mail for account %s was not sent (%s): %s", mailbox.pk, cause, plan)
    except Exception:
        outcome = Outcome.WILL_RETRY
        log.exception("Mail for account %s could not be written", mailbox.pk)
    _settle(mailbox, letters, outcome)
    return outcome


def _write(mailbox: Mailbox, letters: Sequence[Letter]) -> EmailMessage | None:
    if not (mailbox.user.is_active and mailbox.user.email):
        return None
    if letters[0].post_id is None:
        still_wanted = mailbox.asked == address_digest(mailbox)
        return mail.confirmation(mailbox, letters[0]) if still_wanted else None
    message = mail.new_posts(mailbox, letters)
    if message and not is_confirmed(mailbox):
        ask_once_to_confirm(user_id=mailbox.pk)
        return None
    return message


def _deliver(message: EmailMessage) -> None:
    server = get_connection()
    try:
        server.open()
        server.send_messages([message])
    finally:
        # Once the server has taken the mail, a failed goodbye is no reason to send it again.
        with suppress(OSError):
            server.close()


def _code(error: OSError) -> int:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return min(code for code, _ in error.recipients.values())
    return error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else 0


def _is_permanent(error: OSError) -> bool:
    """A refusal of this address or this mail. One of the site itself is for its host to mend."""
    of_this_mail = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    return of_this_mail and _code(error) >= 500 and _code(error) != _LOG_IN_FIRST


@transaction.atomic
def _settle(mailbox: Mailbox, letters: Sequence[Letter], outcome: Outcome) -> None:
    now = timezone.now()
    # Locked before its letters, in the order that an account's own changes take.
    box = Mailbox.objects.filter(pk=mailbox.pk)
    box.select_for_update().get()
    rows = Letter.objects.filter(pk__in=[letter.pk for letter in letters])
    if outcome is Outcome.WILL_RETRY:
        if rows.filter(failing_since__lte=now - GIVE_UP_AFTER).delete()[0]:
            log.warning("Gave up on mail for account %s after days of trying", mailbox.pk)
            box.update(undelivered=now)
        failures = max(letter.failures for letter in letters)
        wait = min(FIRST_WAIT * 2 ** min(failures, 16), LONGEST_WAIT)
        rows.filter(failing_since=None).update(failing_since=now)
        rows.update(failures=failures + 1, due=now + wait)
        return
    rows.delete()
    if outcome is Outcome.REFUSED:
        box.update(undelivered=now)
    elif outcome is Outcome.SENT:
        box.update(undelivered=None, last_daily=now if letters[0].daily else mailbox.last_daily)
