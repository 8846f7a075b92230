"""`rpol serve` as a real process, from an empty folder."""

import re
import socket

from tests.factories import PASSWORD
from tests.rpol.processes import assert_wrong_call


def test_from_an_empty_folder_to_an_admin_using_the_api(empty_site):
    site = empty_site
    with site.serving() as server:
        assert server.get("/healthz").status == 200
        stylesheet = re.search(r'href="(/static/css/base\.\w+\.css)"', server.get("/").text)[1]
        assert "immutable" in server.get(stylesheet).headers["Cache-Control"]

        link = re.search(r"/accounts/first-admin/\S+", server.announcement)[0]
        assert server.get(link, data=b"").status == 403
        page = server.submit(link, username="root", password1=PASSWORD, password2=PASSWORD)
        assert "Who may sign up" in page.text
        assert server.get(link).status == 404
        assert {cookie.name for cookie in server.cookies} == {"rpol_live_session", "rpol_live_csrf"}

        token = site.run("token", "root").stdout.strip()
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        assert server.get("/api/v1/games/", b'{"name": "Harbour"}', headers).status == 201
        assert server.get("/", headers={"Host": "elsewhere.example"}).status == 400
    assert "403 POST /accounts/first-admin/<str:token>/" in server.log
    assert link not in server.log
    assert token not in server.log


def test_the_demo_has_sample_players_and_its_own_data(sqlite_only, site):
    with site.serving("--demo", RPOL_URL="https://example.org") as server:
        action = re.search(r'action="(/accounts/demo/[^"]+)"', server.get("/").text)[1]
        assert "Log out" in server.submit("/", action=action).text
        assert server.get("/", headers={"Host": "example.org"}).status == 400
    assert [folder.name for folder in site.data_dir.iterdir()] == ["demo"]
    assert {cookie.name for cookie in server.cookies} == {"rpol_demo_session", "rpol_demo_csrf"}


def test_the_demo_refuses_to_leave_loopback(site):
    assert_wrong_call(site.run("serve", "--demo", "--host", "0.0.0.0"), "loopback only")
    assert not site.data_dir.exists()


def test_a_busy_port_gets_one_line_and_changes_nothing(site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert_wrong_call(site.run("serve", "--port", str(port)), f"Port {port} is in use")
    assert not site.data_dir.exists()
