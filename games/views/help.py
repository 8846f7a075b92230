"""Help pages. Every example is worked by the code that it describes."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from rolls.dice import (
    Actor,
    Example,
    FixedDice,
    Roller,
    Sheet,
    Table,
    read_tag,
    registry,
    run_roller,
)
from rolls.display import roll_html


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "games/help/index.html", {"rollers": registry().current()})


@require_safe
def writing(request: HttpRequest) -> HttpResponse:
    return render(request, "games/help/writing.html")


@require_safe
def roller(request: HttpRequest, name: str) -> HttpResponse:
    found = registry().latest(name)
    if found is None:
        raise Http404
    examples = [(example, *_work(found, example)) for example in found.examples]
    return render(request, "games/help/roller.html", {"roller": found, "examples": examples})


def _work(found: Roller, example: Example) -> tuple[str, list[SafeString]]:
    tag = f"[{found.name}]{example.arguments}[/{found.name}]"
    dice = FixedDice(example.faces)
    results = []
    for planned in read_tag(tag, Table(Actor(None, "", Sheet(example.sheet)))):
        record = {
            "roller": found.name,
            "version": found.version,
            "tag": tag,
            "reason": planned.reason,
            "inputs": planned.inputs,
            "sheet": planned.sheet,
            **run_roller(found, planned.inputs, dice)._asdict(),
        }
        results.append(roll_html(record))
    return tag, results
