"""Fills machina, and says where things are."""

from django.db import transaction
from django.urls import reverse
from machina.apps.forum.models import Forum
from machina.apps.forum_conversation.models import Post, Topic

from bench import prose
from bench.layout import Layout
from bench.sites.accounts import install


def fill(posts: int) -> None:
    users = install()
    with transaction.atomic():
        topic = Topic.objects.create(
            forum=Forum.objects.create(name="Far Station", type=Forum.FORUM_POST),
            poster=users[0],
            subject="Docking",
            type=Topic.TOPIC_POST,
            status=Topic.TOPIC_UNLOCKED,
        )
        for number in range(1, posts + 1):
            Post.objects.create(
                topic=topic,
                poster=users[number % len(users)],
                subject="Docking",
                content=prose.story(number),
            )


def layout() -> Layout:
    topic = Topic.objects.get()
    place = [topic.forum.slug, topic.forum.pk, topic.slug, topic.pk]
    return Layout(
        thread=reverse("forum_conversation:topic", args=place),
        posts=topic.posts_count,
        reply=reverse("forum_conversation:post_create", args=place),
        text_field="content",
        other_fields={"subject": "Re: Docking"},
        rows_per_reply={Post._meta.db_table: 1},
    )
