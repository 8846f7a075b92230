"""Editing a sheet: what was read is always shown before it is saved."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.access.characters import load_character, require_control
from games.actions.characters import change_character
from games.forms.characters import SheetForm, version_of, with_both
from games.views.forms import CHANGED_MEANWHILE, login_required, posted, refusals_on
from rolls.dice import read_sheet, write_sheet
from rolls.dice.limits import MAX_SHEET_BYTES


@login_required
def edit_sheet(request: HttpRequest, character_id: int) -> HttpResponse:
    reader, character = load_character(request.user, character_id)
    require_control(reader, character, "change its sheet")
    based_on = version_of(character.notes)
    initial = {"text": write_sheet(character.sheet), "notes": character.notes, "based_on": based_on}
    form = SheetForm(posted(request), request.FILES or None, initial=initial)
    context: dict[str, Any] = {"reader": reader, "character": character}
    if form.is_valid():
        typed, upload = form.cleaned_data, form.cleaned_data["file"]
        with refusals_on(form, "file" if upload else "text"):
            reading = read_sheet(upload.read(MAX_SHEET_BYTES + 1) if upload else typed["text"])
            text = write_sheet(reading.values)
            notes = "\n".join(filter(None, [typed["notes"].rstrip(), reading.notes]))
            if both := with_both(notes, typed["based_on"], character.notes):
                messages.warning(request, CHANGED_MEANWHILE)
                notes = both
            elif "save" in request.POST and text == typed["shown"] and not reading.notes:
                change_character(
                    reader=reader, character=character, sheet=reading.values, notes=notes
                )
                messages.success(request, "Sheet saved.")
                return redirect(character)
            form = SheetForm(initial=initial | {"text": text, "notes": notes, "shown": text})
            before = character.sheet
            context |= {
                "reading": reading,
                "numbers": [(name, new, before.get(name)) for name, new in reading.values.items()],
                "dropped": [name for name in before if name not in reading.values],
            }
    return render(request, "games/sheet.html", context | {"form": form})
