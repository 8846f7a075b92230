"""Writing outlives a change of device, a lost network, a lapsed login and a refusal."""

import pytest
from playwright.sync_api import expect

from tests.browser.composer import COME_BACK, LUNGE, box, posts, press

# Fails a request as a lost network does, but with nothing in the console.
LOSE_NETWORK = "() => { window.fetch = () => Promise.reject(new TypeError('offline')); }"


def write_and_save(page, text):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        box(page).fill(text)
        page.evaluate(COME_BACK)


def test_a_draft_follows_its_writer_and_is_posted_once(table, visit):
    laptop = visit(table.ann)
    write_and_save(laptop, LUNGE)
    phone = visit(table.ann)
    expect(box(phone)).to_have_value(LUNGE)

    write_and_save(phone, f"{LUNGE} Phone.")
    write_and_save(laptop, "Laptop.")
    expect(laptop.get_by_label("The other draft")).to_have_value(f"{LUNGE} Phone.")
    press(laptop, "Use that one")
    press(laptop, "Post")
    expect(laptop.locator("#posts .roll")).to_have_count(1)
    press(phone, "Post")
    expect(box(phone)).to_have_value("")

    laptop.goto("/help/")
    laptop.go_back()
    expect(laptop.locator("#posts .roll")).to_have_count(1)
    expect(box(laptop)).to_have_value("")
    assert len(posts(table)) == 1
    assert table.ann.ok("get", f"threads/{table.thread['id']}/draft/")["draft"] is None


def test_text_outlives_the_network_and_the_login_for_its_own_account_only(table, visit):
    page = visit(table.ann)
    page.context.clear_cookies()
    box(page).fill("An hour of writing")
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("Log in again")
    page.evaluate(LOSE_NETWORK)
    box(page).fill("Two hours of writing")
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(box(page)).to_have_value("Two hours of writing")

    expect(box(visit(table.bob, page))).to_have_value("")
    expect(box(visit(table.ann, page))).to_have_value("Two hours of writing")
    expect(page.locator("#draft-status")).to_have_text("Draft saved")
    assert "of writing" not in page.evaluate("JSON.stringify(localStorage)")
    assert table.bob.ok("get", f"threads/{table.thread['id']}/draft/")["draft"] is None


def test_a_post_whose_answer_was_lost_is_not_offered_again(table, visit):
    page = visit(table.ann)

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=408)

    page.route("**/reply/", lose_the_answer)
    box(page).fill(LUNGE)
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    box(page).fill(f"{LUNGE} Twice.")
    expect(page.locator("#draft-offers")).to_contain_text("already been posted")
    press(page, "Discard this")
    expect(box(page)).to_have_value("")
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(("status", "words"), [(413, "too long"), (429, "Wait a minute")])
def test_a_post_that_is_turned_away_says_why(table, visit, status, words):
    page = visit(table.ann)
    page.route("**/reply/", lambda route: route.fulfill(status=status))
    box(page).fill(LUNGE)
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(box(page)).to_have_value(LUNGE)


def test_an_edit_is_recovered_and_saved(table, visit):
    table.ann.post(table.thread, "First")
    page = visit(table.ann)
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    expect(page.get_by_role("toolbar")).to_be_visible()
    box(page).fill("Second")
    page.reload()
    expect(box(page)).to_have_value("Second")
    press(page, "Save")
    expect(page.locator("#posts")).to_contain_text("Second")


def test_an_edit_in_a_closed_thread_says_so_and_can_be_discarded(table, new_page):
    post = table.ann.post(table.thread, "First")
    page = new_page(signed_in=table.ann)
    page.goto(f"/posts/{post['id']}/edit/")
    expect(page.get_by_role("toolbar")).to_be_visible()
    table.gm.ok("patch", f"threads/{table.thread['id']}/", {"closed": True})
    write_and_save(page, "Second")

    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("This thread is closed.")
    expect(page.get_by_text("Log in again")).to_have_count(0)
    page.once("dialog", lambda question: question.accept())
    press(page, "Discard")

    expect(page.locator("#posts")).to_contain_text("First")
    assert table.ann.ok("get", f"posts/{post['id']}/draft/")["draft"] is None


def test_sending_one_form_keeps_what_was_typed_in_another(table, new_page):
    page = new_page(signed_in=table.gm)
    page.goto(f"/{table.path('people/')}")
    page.get_by_label("Account name").fill("a_friend")

    page.get_by_role("button", name="Make a link").dblclick()

    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(page.get_by_label("Account name")).to_have_value("a_friend")
