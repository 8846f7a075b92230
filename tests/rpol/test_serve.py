"""`rpol serve` as a real process, from an empty folder."""

import os
import re
import socket
from io import StringIO
from pathlib import Path

import pytest

from rpol.management.commands import serve
from tests.factories import PASSWORD
from tests.rpol.processes import assert_wrong_call, wait_until, with_changes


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
        assert f"{server.url}/accounts/password/reset/key/" in site.ok("adduser", "Ann")
    assert "403 POST /accounts/first-admin/<str:token>/" in server.log
    assert link not in server.log
    assert token not in server.log


def test_the_demo_has_sample_players_and_its_own_data(site):
    with site.serving("--demo", RPOL_URL="https://example.org") as server:
        action = re.search(r'action="(/accounts/demo/[^"]+)"', server.get("/").text)[1]
        assert "Log out" in server.submit("/", action=action).text
        assert server.get("/", headers={"Host": "example.org"}).status == 400
    assert [folder.name for folder in site.data_dir.iterdir()] == ["demo"]
    assert {cookie.name for cookie in server.cookies} == {"rpol_demo_session", "rpol_demo_csrf"}


def test_another_wsgi_server_can_load_the_site_from_an_empty_folder(site):
    load = ("-c", "from rpol.wsgi import application")
    site.ok(program=load, DJANGO_SETTINGS_MODULE="rpol.settings")
    assert (site.data_dir / "live/rpol.sqlite3").exists()


def test_the_demo_refuses_to_leave_loopback(site):
    assert_wrong_call(site.run("serve", "--demo", "--host", "0.0.0.0"), "loopback only")
    assert not site.data_dir.exists()


IN_A_TERMINAL = """
import fcntl, os, signal, termios
os.setsid()
fcntl.ioctl(os.open({terminal!r}, os.O_RDWR), termios.TIOCSCTTY, 0)
signal.signal(signal.SIGHUP, signal.{on_hang_up})
"""


@pytest.mark.parametrize("nohup", [False, True])
def test_closing_the_terminal_stops_the_server_unless_under_nohup(sqlite_only, shared_site, nohup):
    window, terminal = os.openpty()
    on_hang_up = "SIG_IGN" if nohup else "SIG_DFL"
    code = IN_A_TERMINAL.format(terminal=os.ttyname(terminal), on_hang_up=on_hang_up)
    with shared_site().serving(program=with_changes(code)) as server:
        (worker,) = server.workers
        os.close(terminal)
        os.close(window)
        wait_until(lambda: not Path(f"/proc/{worker}").exists())
        if nohup:
            assert server.get("/healthz").status == 200
        else:
            assert server.process.wait(30) == 0


@pytest.mark.parametrize(
    ("loopback", "proxies", "warned"), [(False, 0, True), (False, 1, False), (True, 0, False)]
)
def test_serving_strangers_with_no_proxy_gets_a_warning(db, settings, loopback, proxies, warned):
    settings.RPOL_URL, settings.RPOL_PROXY_COUNT = "http://example.org", proxies
    serve.Command(StringIO(), said := StringIO())._announce("http://127.0.0.1:8000", loopback)
    assert ("slow connections" in said.getvalue()) == warned


def test_a_busy_port_gets_one_line_and_changes_nothing(site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert_wrong_call(site.run("serve", "--port", str(port)), f"Port {port} is in use")
    assert not site.data_dir.exists()
