"""The sheet beside the composer, in Chromium."""

from urllib.parse import urlsplit

from playwright.sync_api import expect


def test_a_gm_finds_an_npc_wounds_it_and_taps_its_roll(new_page, table):
    pirate = table.add_character("Pirate", sheet_text="Wounds 8/8\nCutlass = 1d10+2")
    copies = table.gm.ok("post", f"characters/{pirate['id']}/copies/", {"count": 11})["results"]
    page = new_page(signed_in=table.gm)
    page.goto(urlsplit(table.thread["url"]).path)
    text, side = page.get_by_label("Your post"), page.get_by_label("Quick reference")
    text.fill("He swings. ")

    page.get_by_label("Find a character to post as").fill("pir 12")
    page.keyboard.press("Enter")
    expect(side.get_by_role("link", name="Pirate 12")).to_be_visible()
    side.get_by_label("Change Wounds").fill("-3")
    page.keyboard.press("Enter")
    expect(side.get_by_role("status")).to_have_text("Wounds 8 → 5.")
    side.get_by_role("button", name="Roll Cutlass").click()

    expect(text).to_have_value("He swings. [roll Cutlass]")
    assert table.gm.list(f"threads/{table.thread['id']}/posts/") == []
    page.get_by_role("button", name="Post", exact=True).click()
    expect(page.locator("#posts article")).to_contain_text("Cutlass")
    (post,) = table.gm.list(f"threads/{table.thread['id']}/posts/")
    assert (post["name"], len(post["rolls"])) == ("Pirate 12", 1)
    assert table.gm.ok("get", f"characters/{copies[-1]['id']}/")["sheet"] == {"Wounds": 5}
