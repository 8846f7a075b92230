"""A worker remembers how posts were drawn, which must never mix two readers' views."""

from datetime import UTC, datetime

from games.models import Post
from tests.cast import Person


def test_one_post_is_drawn_for_each_readers_zone_and_rights(table):
    post = table.ann.post(table.thread, "The same words for all.")
    Post.objects.update(created=datetime(2030, 1, 1, 20, 0, tzinfo=UTC))
    table.outsider.user.time_zone = "Asia/Kolkata"
    table.outsider.user.save()
    signs = ["1 Jan 2030, 20:00", "2 Jan 2030, 01:30", f"{post['id']}/edit/", "?quote=", "/report/"]

    def shown_to(person):
        html = person.page(table.thread["url"])
        return [sign in html for sign in signs]

    assert shown_to(table.ann) == [True, False, True, True, False]
    assert shown_to(table.bob) == [True, False, False, True, True]
    assert shown_to(table.outsider) == [False, True, False, False, True]
    assert shown_to(Person()) == [True, False, False, False, False]
