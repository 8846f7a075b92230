"""Small pieces that the forum's templates share."""

from collections.abc import Iterable

from django import template
from django.core.paginator import Page
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games import addresses
from games.models import Character
from rolls.dice import registry

register = template.Library()

_SMALL_WORDS = {"a", "an", "the", "of", "on", "in"}


@register.simple_tag
def portrait(character: Character | None, name: str = "", size: str = "") -> SafeString:
    """A character's picture, or else the initials of its name."""
    if character and character.portrait_key:
        url = reverse("portrait", args=[character.pk, character.portrait_key])
        return format_html('<img class="portrait {}" src="{}" alt="" loading="lazy">', size, url)
    name = name or str(character)
    words = [word for word in name.split() if word[0].isalnum()] or [name]
    words = [word for word in words if word.lower() not in _SMALL_WORDS] or words
    initials = "".join(word[0] for word in words[:1] + words[1:][-1:])
    return format_html(
        '<span class="portrait {} {}" aria-hidden="true">{}</span>',
        size,
        f"colour-{character.colour}" if character and character.colour else "",
        name if name == "GM" else initials.upper(),
    )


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
