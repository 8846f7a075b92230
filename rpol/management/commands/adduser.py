"""`rpol adduser`: an account from the command line, whatever the sign-up rule."""

import getpass
import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from rpol.accounts import links
from rpol.accounts.actions.signup import create_account


class Command(BaseCommand):
    help = (
        "Create an account. It asks for the password at a terminal; "
        "with none given, it prints a one-time link for choosing one."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--admin", action="store_true", help="make it a site admin")
        parser.add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )

    def handle(self, *, name: str, admin: bool, password_stdin: bool, **options: Any) -> None:
        password = _read_password() if password_stdin else _ask_for_password()
        try:
            user = create_account(username=name, password=password, admin=admin)
        except ValidationError as error:
            reasons = " ".join(error.messages)
            raise CommandError(f"Cannot create {name!r}. {reasons}", returncode=2) from None
        self.stdout.write(f"Created {'the admin ' if admin else ''}{user.username}.")
        if password is None:
            link = links.site_url() + links.reset_path(user)
            self.stdout.write(f"This link sets the password, once:\n  {link}")


def _read_password() -> str:
    try:
        password = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise CommandError("The password is not UTF-8 text.", returncode=2) from None
    if not password:
        raise CommandError("There is no password on standard input.", returncode=2)
    return password


def _ask_for_password() -> str | None:
    if not sys.stdin.isatty():
        return None
    try:
        password = getpass.getpass("Password (or Enter for a one-time link): ")
        if password and password != getpass.getpass("Password again: "):
            raise CommandError("The two passwords differ.", returncode=2)
    except EOFError:
        raise CommandError("No account was created.", returncode=2) from None
    return password or None
