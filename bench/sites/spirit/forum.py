"""Fills Spirit, and says where things are."""

from django.db import transaction
from django.urls import reverse
from djconfig.models import Config
from spirit.category.models import Category
from spirit.comment.models import Comment
from spirit.core.utils.markdown import Markdown
from spirit.topic.models import Topic

from bench import prose
from bench.layout import Layout
from bench.sites.accounts import install


def fill(posts: int) -> None:
    users = install()
    with transaction.atomic():
        # The page size is a row, which is read only when the stamp beside it changes.
        Config.objects.create(key="comments_per_page", value=str(prose.POSTS_PER_PAGE))
        Config.objects.create(key="_updated_at", value="filled")
        category = Category.objects.create(title="Far Station")
        topic = Topic.objects.create(
            user=users[0], category=category, title="Docking", comment_count=posts
        )
        for number in range(1, posts + 1):
            text = prose.story(number)
            Comment.objects.create(
                topic=topic,
                user=users[number % len(users)],
                comment=text,
                comment_html=Markdown().render(text),
            )


def layout() -> Layout:
    topic = Topic.objects.get()
    return Layout(
        thread=topic.get_absolute_url(),
        posts=topic.comment_count,
        reply=reverse("spirit:comment:publish", args=[topic.pk]),
        text_field="comment",
        rows_per_reply={Comment._meta.db_table: 1},
    )
