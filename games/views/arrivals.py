"""New posts for a thread that is open in a browser, and noting which of them it has shown."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access.posts import load_post
from games.access.threads import load_thread
from games.actions.threads import mark_read
from games.composing.arrivals import Bookmark, arrivals
from games.composing.composer import Composer


@never_cache
@require_safe
def new_posts(request: HttpRequest, thread_id: int) -> HttpResponse:
    reader, thread = load_thread(request.user, thread_id, request.GET.get("as"))
    # A page that outlives its login must not mix two readers' views.
    account = str(request.user.pk or "")
    if request.GET.get("account", account) != account:
        raise PermissionDenied("That page was opened under another login.")
    if (seen := Bookmark.read(request.GET.get("after", "0."))) is None:
        raise BadRequest
    if not (posts := arrivals(reader, thread, seen)):
        return HttpResponse(status=204)
    composer = Composer(reader, thread)
    context = {"reader": reader, "thread": thread, "posts": posts, "composer": composer}
    listed = [
        {
            "key": each.post.key,
            "bookmark": str(Bookmark.at(each.post)),
            "name": each.post.name,
            "mine": each.post.author_id == request.user.pk,
        }
        for each in posts
    ]
    html = render_to_string("games/parts/posts.html", context, request)
    return JsonResponse({"html": html, "posts": listed})


@require_POST
def posts_shown(request: HttpRequest, thread_id: int) -> HttpResponse:
    if (bookmark := Bookmark.read(request.POST.get("seen", ""))) is None:
        raise BadRequest
    reader, thread = load_thread(request.user, thread_id)
    _, post = load_post(request.user, bookmark.key)
    if post.thread_id != thread_id:
        raise Http404
    if post.pk > thread.last_read:
        mark_read(reader=reader, thread=thread, up_to=post.pk)
    return HttpResponse(status=204)
