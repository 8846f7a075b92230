"""Error pages. The API gets JSON, and a writer gets back the text that was not posted."""

from contextlib import suppress

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string

from rpol.context import site

WRITING_FIELDS = ("text", "notes", "description", "reason")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"detail": "The request is malformed or too large."}, status=400)
    return HttpResponse(render_to_string("400.html", site(request)), status=400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    context = {"reason": str(exception), "unsent_text": _unsent_text(request)}
    return render(request, "403.html", context, status=403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", {"unsent_text": _unsent_text(request)}, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"detail": "Not found."}, status=404)
    return render(request, "404.html", {"unsent_text": _unsent_text(request)}, status=404)


def too_large(request: HttpRequest, reason: str) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"detail": reason}, status=413)
    return HttpResponse(
        render_to_string("413.html", site(request) | {"reason": reason}), status=413
    )


def too_many(request: HttpRequest, *, reason: str, wait: int) -> HttpResponse:
    reason += f" Wait {wait} second{pluralize(wait)}, then try again."
    response: HttpResponse
    if _wants_json(request):
        response = JsonResponse({"detail": reason}, status=429)
    else:
        context = {"reason": reason, "unsent_text": _unsent_text(request)}
        response = render(request, "429.html", context, status=429)
    response["Retry-After"] = str(wait)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"detail": "The server failed. Try again."}, status=500)
    # Rendered without the request, whose session and user need the database that may be at fault.
    context = site(request) | {"unsent_text": _unsent_text(request)}
    return HttpResponse(render_to_string("500.html", context), status=500)


def _wants_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _unsent_text(request: HttpRequest) -> str:
    # Another site's form must not be able to put its words on our page.
    if request.headers.get("Sec-Fetch-Site") != "cross-site":
        with suppress(BadRequest, MultiPartParserError, OSError, SuspiciousOperation):
            return "\n\n".join(filter(None, map(request.POST.get, WRITING_FIELDS)))
    return ""
