"""Makes this release's sample files. From the checkout: .venv/bin/python -m tests.released.make

Run it once for each release. It writes a folder named for the version, which never changes after.
"""

import gzip
import json
import os
import tempfile
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from PIL import Image


def play_on(game):
    """Add what the sample games may lack: an edit, a deletion, a sheet change and a portrait."""
    from games.access.games import reader_of
    from games.actions.characters import set_portrait
    from tests.released.shown import call

    character = game.characters.exclude(player=None).first()
    player = character.player
    thread = game.threads.filter(private=False, group=None, closed=False).first()

    def post(text):
        data = {"character": character.pk, "text": text}
        return call(player, "post", f"threads/{thread.pk}/posts/", data).json()

    edited = post(
        "Déjà vu 🎲 [roll=First thought]4d6kh3[/roll] [Private to GM: quietly [roll d20]]"
    )
    text = f"{edited['text']} Afterthought: [roll secret 2d10!]"
    call(player, "patch", f"posts/{edited['id']}/", {"text": text})
    call(player, "delete", f"posts/{post('Regretted. [roll gm d%]')['id']}/")
    call(player, "patch", f"characters/{character.pk}/", {"sheet": character.sheet | {"Luck": 3}})
    picture = BytesIO()
    Image.new("RGB", (8, 8), "teal").save(picture, "PNG")
    set_portrait(
        reader=reader_of(game.pk, player.pk), character=character, upload=picture.getvalue()
    )


def make(folder):
    from django.db.models import Q

    from games import demo
    from games.models import Game
    from rolls.ledger import export_lines
    from rpol.database import prepare_database
    from tests.released import shown

    prepare_database()
    settings.STATIC_ROOT.mkdir()
    demo.fill()
    game = Game.objects.earliest("pk")
    folder.mkdir(exist_ok=True)
    (folder / "receipt.txt").write_text(game.ledger.checkpoint)
    play_on(game)
    call_command("rotate_keys")
    (folder / "ledger.jsonl").write_text("".join(export_lines(game.ledger, readable=Q())))
    (folder / "shown.json.gz").write_bytes(gzip.compress(json.dumps(shown.everything()).encode()))
    call_command("backup", folder / "site.backup")


if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith("RPOL_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="rpol.settings", RPOL_DATA_DIR=data, RPOL_INSTANCE="demo"
        )
        django.setup()
        make(Path(__file__).parent / version("rpol"))
