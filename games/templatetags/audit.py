"""Pieces that the audit pages share."""

from django import template
from django.utils.safestring import SafeString

from games.reading.markings import result_html
from games.reading.rolls import ShownRoll

register = template.Library()


@register.filter
def result(roll: ShownRoll) -> SafeString:
    return result_html(roll)
