"""Rows written with plain SQL read back as if Django had saved them."""

from django.utils import timezone

from games.models import Character, Invitation, Portrait
from rolls.rows import insert, update


def test_inserted_rows_get_their_keys_and_keep_their_values(table):
    game, now = table.game["id"], timezone.now()
    cast = insert(
        Character(game_id=game, number=n, name=f"100% {n}'", numbers=[["É", n]], hidden=n == 8)
        for n in (8, 9)
    )
    insert([Portrait(character=cast[0], image=b"\x00\xff")])
    insert([Invitation(game_id=game, created=now)])

    stored = [Character.objects.get(pk=each.pk) for each in cast]
    assert [(c.name, c.sheet, c.hidden) for c in stored] == [
        ("100% 8'", {"É": 8}, True),
        ("100% 9'", {"É": 9}, False),
    ]
    assert bytes(stored[0].portrait.image) == b"\x00\xff"
    assert (Invitation.objects.get().created, Invitation.objects.get().role) == (now, "player")


def test_an_update_changes_only_those_fields_of_that_row(table):
    ann = Character.objects.get(name="Ann")
    ann.name, ann.notes = "Anne", "unsaved"

    update(ann, "name")

    assert list(Character.objects.values_list("name", "notes")) == [
        ("GM", ""),
        ("Anne", ""),
        ("Bob", ""),
    ]
