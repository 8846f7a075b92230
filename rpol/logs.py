"""Keeps tokens and players' text out of the logs."""

import logging
import re
import traceback

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.db import OperationalError
from django.http import HttpRequest
from django.template import TemplateDoesNotExist, TemplateSyntaxError

# These describe the machine or the code. Any other message may quote what a player sent.
ERRORS_SAFE_TO_QUOTE = (
    ConnectionError,
    ImportError,
    ImproperlyConfigured,
    NameError,
    OperationalError,
    PermissionError,
    TemplateDoesNotExist,
    TemplateSyntaxError,
    TimeoutError,
)


class KeepPrivateTextOut(logging.Filter):
    """Logs a route's pattern in place of its URL, and a traceback without the error's message."""

    def filter(self, record: logging.LogRecord) -> bool:
        message = _safe_message(record)
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, DisallowedHost):
            message += ": the request's host is not the one in RPOL_URL"
        elif error:
            message += "\n" + _safe_traceback(error)
        record.msg, record.args, record.exc_info, record.exc_text = message, (), None, None
        return True


def _safe_message(record: logging.LogRecord) -> str:
    request = vars(record).pop("request", None)
    if isinstance(request, HttpRequest):
        # One-time links carry their token in the path.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        return f"{getattr(record, 'status_code', '')} {request.method} {route}"
    if record.name.startswith("gunicorn"):
        # gunicorn repeats the path or the header that it could not handle.
        return re.sub(r"""(?s)['"/].*""", "...", record.getMessage())
    return record.getMessage()


def _safe_traceback(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    detail = f": {error}" if isinstance(error, ERRORS_SAFE_TO_QUOTE) else ""
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{detail}"
