"""Steps that the composer's tests share."""

LUNGE = "I lunge. [lug]3+2 vs 7[/lug]"
PHONE = {"width": 360, "height": 640}
COME_BACK = "document.dispatchEvent(new Event('visibilitychange'))"


def box(page):
    return page.get_by_label("Your post")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def posts(table):
    return table.gm.list(f"threads/{table.thread['id']}/posts/")
