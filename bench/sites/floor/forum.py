"""Fills the floor, and says where things are."""

from bench import prose
from bench.layout import Layout
from bench.sites.accounts import install
from bench.sites.floor.models import Post, Roll


def fill(posts: int) -> None:
    users = install()
    Post.objects.bulk_create(
        Post(author=users[number % len(users)], body=prose.story(number))
        for number in range(1, posts + 1)
    )


def layout() -> Layout:
    return Layout(
        thread="/thread/",
        posts=Post.objects.count(),
        reply="/reply/",
        text_field="body",
        rows_per_reply={Post._meta.db_table: 1, Roll._meta.db_table: prose.ROLLS_PER_REPLY},
    )
