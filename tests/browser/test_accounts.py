"""A newcomer's way in, on a phone and with no JavaScript."""

from playwright.sync_api import expect

from tests.factories import PASSWORD


def test_signing_up_setting_a_time_zone_and_logging_back_in(new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 360, "height": 640})
    page.goto("/accounts/signup/")
    page.get_by_label("User name").fill("Ann")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()

    page.get_by_role("link", name="Account").click()
    page.get_by_label("Time zone").select_option(label="Lisbon")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Log out").click()

    page.goto("/accounts/")
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Lisbon")
