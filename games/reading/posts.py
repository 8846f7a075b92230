"""A post as one reader may see it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from django.db.models import F
from django.utils.safestring import SafeString, mark_safe

from games.access.characters import may_know
from games.access.posts import line_reader, reads_all_of, why_not_change
from games.access.readers import Reader
from games.markup import (
    RollRef,
    Tree,
    for_reader,
    loads,
    pruned,
    references,
    to_html,
    to_source,
    to_text,
)
from games.models import Character, Post, Revision
from games.reading.markings import PostRolls
from games.reading.requests import ShownRequest, requests_in
from games.reading.rolls import OwnRolls, ShownRoll, cited_rolls, rolls_in
from rolls.models import Roll


class Stamp(NamedTuple):
    """The last edit that changed what this reader sees."""

    time: datetime
    by_gm: bool
    after_rolling: bool


@dataclass
class ShownPost:
    reader: Reader
    post: Post
    own_rolls: OwnRolls
    tree: Tree = ()
    cited: Mapping[str, ShownRoll] = field(default_factory=dict)
    requests: Mapping[str, ShownRequest] = field(default_factory=dict)
    stamp: Stamp | None = None
    source: str | None = None

    @property
    def rolls(self) -> list[ShownRoll]:
        return [roll for roll in self.own_rolls.values() if roll]

    @property
    def asks(self) -> list[ShownRequest]:
        return list(self.requests.values())

    @property
    def character(self) -> Character | None:
        """Whose portrait and status lines go beside it. A hidden one shows only its name."""
        character = self.post.character
        if character is None or self.post.alias or not may_know(self.reader, character):
            return None
        return character

    @property
    def may_change(self) -> bool:
        return why_not_change(self.reader, self.post) is None

    @property
    def has_history(self) -> bool:
        """Other readers get earlier text only where it bears on a roll that they saw."""
        if self.post.hidden:
            return False
        if reads_all_of(self.reader, self.post):
            return self.post.deleted or self.post.last_revision > 1
        return bool(self.stamp and self.stamp.after_rolling)

    @cached_property
    def html(self) -> SafeString:
        rolls = self._drawing()
        words = to_html(self.tree, roll=rolls.draw, for_gm=self.reader.is_gm)
        if note := self._absence:
            words = f'<p class="absence">{note}</p>'
        return mark_safe(words + rolls.leftovers())

    @cached_property
    def text(self) -> str:
        rolls = self._drawing()
        return (to_text(self.tree, roll=rolls.write) or self._absence) + rolls.leftovers_text()

    def quotation(self) -> str:
        """Markup for the Quote button: only what everyone in the thread may read."""

        def for_everyone(ref: RollRef) -> bool:
            roll = self.own_rolls.get(ref.id) or self.cited.get(ref.id)
            if roll is None or roll.posted.visibility == Roll.Visibility.OPEN:
                return roll is not None
            in_this_thread = roll.posted.post.thread_id == self.post.thread_id
            unrestricted = roll.posted.visibility == Roll.Visibility.LIMITED
            return in_this_thread and unrestricted and roll.posted.audience_id is None

        public = pruned(
            self.tree, lambda n: None if isinstance(n, RollRef) and for_everyone(n) else ()
        )
        return f"[quote={self.post.name}]{to_source(public)}[/quote]" if public else ""

    def prune(self, stored: str) -> Tree:
        """One version of this post's text, cut down to what the reader may read."""
        tree = for_reader(loads(stored), line_reader(self.reader, self.post))
        return self._drawing().without_unseen(tree)

    def _drawing(self) -> PostRolls:
        return PostRolls(self.own_rolls, self.cited, self.post.character, self.requests)

    @property
    def _absence(self) -> str:
        if self.tree:
            return ""
        if self.post.hidden:
            return "A site admin has hidden this post."
        if self.post.deleted:
            return f"{'The GM' if self.post.deleted_by_gm else 'Its author'} deleted this post."
        return "" if self.rolls else "This post is now empty."


def show_posts(reader: Reader, posts: Sequence[Post]) -> list[ShownPost]:
    """For posts that came through `access.posts`, each with its thread and character."""
    own = rolls_in(reader, posts)
    shown = [ShownPost(reader, post, own[post.pk]) for post in posts]
    for each in shown:
        each.tree = () if each.post.is_withdrawn else each.prune(each.post.tree)
    add_citations(reader, shown)
    _add_stamps([each for each in shown if each.post.last_revision > 1])
    return shown


def show_post(reader: Reader, post: Post) -> ShownPost:
    return show_posts(reader, [post])[0]


def with_sources(shown: list[ShownPost]) -> list[ShownPost]:
    """Add the text to edit, to those posts that the reader may edit."""
    editable = {each.post.pk: each for each in shown if each.may_change}
    current = Revision.objects.filter(post__in=editable, number=F("post__last_revision"))
    for post_id, text in current.values_list("post", "text"):
        editable[post_id].source = text
    return shown


def add_citations(reader: Reader, shown: Sequence[ShownPost]) -> None:
    """Look up the references that are not a post's own rolls: requests, and other posts' rolls."""
    wanted = [
        [ref.id for ref in references(each.tree) if ref.id not in each.own_rolls] for each in shown
    ]
    ids = set(chain(*wanted))
    requests = requests_in(reader, [each.post for each in shown], ids)
    cited = cited_rolls(reader, ids - set(requests))
    for each, its in zip(shown, wanted, strict=True):
        each.cited = cited
        # Only in its own post does a request's place say who may read it.
        each.requests = {
            pk: requests[pk]
            for pk in its
            if pk in requests and requests[pk].request.post_id == each.post.pk
        }


def _add_stamps(edited: Sequence[ShownPost]) -> None:
    if not edited:
        return
    revisions = Revision.objects.filter(post__in=[each.post.pk for each in edited])
    by_post = defaultdict(list)
    for revision in revisions.defer("submitted", "text").order_by("-number"):
        by_post[revision.post_id].append(revision)
    for each in edited:
        if not each.post.is_withdrawn:
            each.stamp = _stamp(each, by_post[each.post.pk])


def _stamp(shown: ShownPost, newest_first: Sequence[Revision]) -> Stamp | None:
    """An edit to a line that the reader may not read must leave them no stamp."""
    for position, (edit, before) in enumerate(pairwise(newest_first)):
        if shown.prune(before.tree) != shown.tree:
            earlier = {revision.pk for revision in newest_first[position + 1 :]}
            return Stamp(
                edit.created,
                by_gm=edit.editor_id != shown.post.author_id,
                after_rolling=any(roll.posted.revision_id in earlier for roll in shown.rolls),
            )
    return None
