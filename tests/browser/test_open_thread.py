"""A thread that is left open shows what others post and delete."""

import pytest
from playwright.sync_api import expect

from tests.browser.composer import COME_BACK, LUNGE, box, press


def test_new_posts_arrive_without_moving_the_text_and_are_read_before_posting(table, visit, page):
    table.gm.post(table.thread, "The scene.\n\n" * 30)
    page.clock.install()
    visit(table.ann, page)
    box(page).fill(LUNGE)
    box(page).scroll_into_view_if_needed()
    top = box(page).bounding_box()["y"]

    table.bob.post(table.thread, "I shut the door.\n\n" * 30 + "[Private to GM: and lock it]")
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("link", name="1 new post")).to_be_visible()
    expect(page.locator("#new-posts [role=status]")).to_have_text("New from Bob.")
    expect(box(page)).to_be_focused()
    assert box(page).bounding_box()["y"] == pytest.approx(top, abs=1)
    assert "lock it" not in page.content()

    with page.expect_response("**/shown/"):
        press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("posted while you wrote")
    expect(page.locator("#posts article").last).to_be_focused()
    assert table.rolls() == []
    press(page, "Post")
    expect(page.locator("#posts .roll")).to_be_in_viewport()


def test_an_open_thread_follows_a_deletion_and_an_answer(table, visit):
    table.gm.post(table.thread, "[ask @Ann: 1d6]")
    slip = table.bob.post(table.thread, "Oops")
    page = visit(table.gm)
    expect(page.locator(".request")).to_contain_text("waiting")

    table.bob.ok("delete", f"posts/{slip['id']}/")
    table.ann.post(table.thread, f"[answer {table.ann.list(table.path('waiting/'))[0]['key']}]")
    page.evaluate(COME_BACK)

    expect(page.locator("#posts article")).to_have_count(3)
    expect(page.locator(".request")).not_to_contain_text("waiting")
    expect(page.locator("#posts")).not_to_contain_text("Oops")
