"""What each member sees of each post, in a form that a new page design would not change."""

import re

from django.utils.html import strip_tags
from rest_framework.test import APIClient

from games.models import Game

ROLL_KEYS = ("id", "visibility", "roller", "reason", "inputs", "dice", "result")


def call(user, method, path, data=None):
    client = APIClient(HTTP_HOST="localhost")
    client.force_authenticate(user)
    response = getattr(client, method)(f"/api/v1/{path}", data)
    assert response.status_code < 300, (path, response.content)
    return response


def everything():
    return {
        f"{game.name}: {member.user}": _read_game(game, member.user)
        for game in Game.objects.order_by("pk")
        for member in game.members.order_by("pk")
    }


def _read_game(game, user):
    written = {
        post.key: post.revisions.get(number=post.last_revision).text
        for thread in game.threads.all()
        for post in thread.posts.all()
    }
    threads = call(user, "get", f"games/{game.pk}/threads/").json()["results"]
    return {
        post["id"]: _facts(post, written[post["id"]])
        for thread in threads
        for post in call(user, "get", f"threads/{thread['id']}/posts/").json()["results"]
    }


def _facts(post, written):
    # Only the author's own words: the site's labels and a roll's wording are free to change.
    prose = re.sub(r"\[(?:rolled [^\]]*|\w+ (?:to )?[^\]:]*:|/?\w+(?:=[^\]]*)?\])", " ", written)
    on_the_page = strip_tags(post["html"])
    return {
        "by": f"#{post['number']} {post['name']} {post['created']}",
        "words": " ".join(word for word in re.findall(r"\w{5,}", prose) if word in on_the_page),
        "rolls": [{key: roll.get(key) for key in ROLL_KEYS} for roll in post["rolls"]],
    }
