"""Small pieces that the forum's templates share."""

from collections.abc import Iterable

from django import template
from django.core.paginator import Page
from django.utils.safestring import SafeString

from games import addresses
from games.access.readers import Reader
from games.portraits import portrait_html
from games.reading.posts import ShownPost
from games.views.articles import Articles
from rolls.dice import registry

register = template.Library()

register.simple_tag(portrait_html, name="portrait")


@register.simple_tag
def articles(
    reader: Reader, posts: list[ShownPost], why_not: str | None, first_unread: ShownPost | None
) -> SafeString:
    return Articles(reader, may_reply=not why_not).draw(posts, first_unread)


@register.filter
def system_title(name: str) -> str:
    roller = registry().latest(name)
    return roller.title if roller else name


@register.filter
def nearby(page: Page[object]) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)


@register.simple_tag(takes_context=True)
def absolute(context: template.RequestContext, path: str) -> str:
    return addresses.absolute(context.request, path)
