"""The `rpol` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "rpol.settings"
    execute_from_command_line(["rpol", *sys.argv[1:]])
