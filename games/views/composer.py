"""Writing a post and editing one. Whatever goes wrong, the answer holds the text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.access.characters import known_characters, may_post_as
from games.access.posts import load_post, require_changeable
from games.access.readers import Reader
from games.access.threads import is_applicant, load_thread, require_writable, why_not_write
from games.actions.posts import edit_post, submit_post
from games.actions.submissions import Conflict, KeyReused
from games.composing.preview import preview
from games.composing.stage import Stage, speaker
from games.forms.posts import PostForm
from games.markup import leave_as_text
from games.models import Character, Post, Thread
from games.reading.posts import ShownPost, show_post
from games.reading.threads import place_of
from games.views.forms import cleaned
from rolls.dice import Refusal
from rolls.ledger import LedgerError, new_id

CONTEXT = 60


@dataclass
class Composer:
    """What the composer's template needs."""

    reader: Reader
    thread: Thread
    editing: Post | None = None
    text: str = ""
    character_id: int | None = None
    alias: str = ""
    key: str = field(default_factory=new_id)
    based_on: int | None = None
    preview: str = ""
    refusal: Refusal | None = None

    @cached_property
    def cast(self) -> list[Character]:
        known = known_characters(self.reader).filter(retired=False)
        return list(known.defer("description", "notes", "numbers"))

    @cached_property
    def voices(self) -> list[Character]:
        return [character for character in self.cast if may_post_as(self.reader, character)]

    @cached_property
    def why_not(self) -> str | None:
        if reason := why_not_write(self.reader, self.thread):
            return reason
        if not self.voices and not is_applicant(self.reader, self.thread):
            return "You can post once the GM has given you a character."
        return None

    @property
    def fault(self) -> tuple[str, str, str] | None:
        """The refused part of the text, with a little of what stands before and after it."""
        if not (self.refusal and self.refusal.span):
            return None
        start, end = self.refusal.span
        before = self.text[max(start - CONTEXT, 0) : start].rpartition("\n")[2]
        after = self.text[end : end + CONTEXT].partition("\n")[0]
        return before, self.text[start:end][:500], after


def composer_for(reader: Reader, thread: Thread, posts: list[ShownPost]) -> Composer:
    """Under a page of posts. It opens on the character that this account last used there."""
    mine = [each.post for each in posts if each.post.author_id == reader.user_id]
    return Composer(reader, thread, character_id=mine[-1].character_id if mine else None)


def reply(request: HttpRequest, thread_id: int) -> HttpResponse:
    reader, thread = load_thread(request.user, thread_id)
    composer = Composer(reader, thread)
    if request.method != "POST":
        require_writable(reader, thread)
        composer.text = _quotation(request, thread)
        return render(request, "games/compose.html", {"reader": reader, "composer": composer})

    def stage() -> Stage:
        require_writable(reader, thread)
        return Stage(reader, thread, speaker(reader, thread, composer.character_id))

    def send() -> Post:
        return submit_post(
            user=request.user,
            thread_id=thread_id,
            character_id=composer.character_id,
            text=composer.text,
            alias=composer.alias,
            key=composer.key,
        )

    return _answer(request, composer, stage, send)


def edit(request: HttpRequest, key: str) -> HttpResponse:
    reader, post = load_post(request.user, key)
    require_changeable(reader, post)
    composer = Composer(reader, post.thread, editing=post, based_on=post.last_revision)
    if request.method != "POST":
        composer.text = post.revisions.get(number=post.last_revision).text
        return render(request, "games/compose.html", {"reader": reader, "composer": composer})

    def send() -> Post:
        return edit_post(
            user=request.user,
            post_key=key,
            text=composer.text,
            key=composer.key,
            based_on=composer.based_on,
        )

    return _answer(
        request, composer, lambda: Stage(reader, post.thread, post.character, post), send
    )


def _answer(
    request: HttpRequest, composer: Composer, stage: Callable[[], Stage], send: Callable[[], Post]
) -> HttpResponse:
    status = 200
    composer.text = request.POST.get("text", "")
    try:
        _fill(composer, PostForm(request.POST))
        if "as_text" in request.POST:
            _leave_as_text(composer, stage())
        elif "preview" not in request.POST:
            return redirect(place_of(send()))
        composer.preview = preview(stage(), composer.text)
    except Conflict as conflict:
        composer.refusal, status = _start_afresh(composer, conflict), 409
    except Refusal as refusal:
        composer.refusal, status = refusal, 400
    except PermissionDenied as denial:
        if composer.reader.user_id is None:
            raise
        composer.refusal, status = Refusal(str(denial)), 403
    except LedgerError as error:
        composer.refusal, status = Refusal(str(error)), 503
    context = {"reader": composer.reader, "composer": composer}
    return render(request, "games/compose.html", context, status=status)


def _fill(composer: Composer, form: PostForm) -> None:
    sent = cleaned(form)
    composer.text, composer.alias = sent["text"], sent["alias"]
    composer.character_id = sent["character"]
    composer.key = sent["key"] or composer.key
    composer.based_on = sent["based_on"] or composer.based_on


def _leave_as_text(composer: Composer, stage: Stage) -> None:
    try:
        stage.read(composer.text)
    except Refusal as refusal:
        if refusal.lookalike and refusal.span:
            composer.text = leave_as_text(composer.text, refusal.span)


def _start_afresh(composer: Composer, conflict: Conflict) -> Refusal:
    """Let the author send the same text again, now that they know what has happened."""
    composer.key = new_id()
    if composer.editing:
        composer.based_on = composer.editing.last_revision
        return Refusal(
            "This post has changed since you opened it. Save again to replace it with your text; "
            "the other version stays in its history."
        )
    assert isinstance(conflict, KeyReused)
    return Refusal(
        "You have already posted from this form, and its dice stand. "
        "Send it again to make a second post, or go back and edit the first."
    )


def _quotation(request: HttpRequest, thread: Thread) -> str:
    if "quote" not in request.GET:
        return ""
    reader, post = load_post(request.user, request.GET["quote"])
    # A quotation from elsewhere would carry words to readers that they were not written for.
    return f"{show_post(reader, post).quotation()}\n" if post.thread_id == thread.pk else ""
