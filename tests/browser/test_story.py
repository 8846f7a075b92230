"""A newcomer's first minutes: take a seat, post a roll, and find it in the GM's log."""

import re

import pytest
from playwright.sync_api import expect

from games import demo

LUNGE = "I lunge. [lug]3+2 vs 7[/lug]"
RESULT = re.compile(r"\[\d\] \d \d \+ 2 = \d+ vs 7 · \w+")


def take_seat(page, who):
    page.goto("/")
    page.get_by_role("button", name=who).first.click()


@pytest.mark.parametrize("javascript", [True, False])
def test_a_sample_player_posts_a_roll_and_the_gm_finds_it(new_page, settings, javascript):
    settings.RPOL_INSTANCE = "demo"
    demo.fill()
    player, gm = (new_page(java_script_enabled=javascript) for _ in range(2))

    take_seat(player, "Odile Marsh")
    player.get_by_label("Your post").fill(LUNGE)
    player.get_by_role("button", name="Post", exact=True).click()

    player.wait_for_url(re.compile("#post-"))
    post = player.locator("article").last
    expect(post).to_contain_text("I lunge.")
    expect(post.get_by_role("img")).to_have_count(3)
    result = RESULT.search(" ".join(post.locator(".roll").text_content().split()))[0]

    take_seat(gm, "The GM")
    gm.get_by_role("link", name="Rolls", exact=True).click()
    newest = " ".join(gm.locator(".roll").first.text_content().split())
    assert result in newest


def test_answering_a_request_takes_a_button_and_a_post(new_page, table):
    table.gm.post(table.thread, "A noise. [ask @Ann, @Bob: stat Per -10]")
    page = new_page(signed_in=table.ann)

    page.goto("/")
    page.locator(".waiting").get_by_role("link", name="Docking").click()
    page.get_by_label("Your post").fill("She listens.")
    page.get_by_role("link", name="Roll for Ann").click()
    expect(page.locator("#preview")).to_contain_text("25% to succeed")
    page.get_by_role("button", name="Post", exact=True).click()

    expect(page.locator("article").last.locator(".roll")).to_contain_text("Per")
    expect(page.get_by_role("link", name="Roll for Ann")).to_have_count(0)
    assert [roll["result"]["target"] for roll in table.rolls()] == [25]
