"""Real live and beta servers on one host, and the example's way from install to a verified roll."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from tests.factories import PASSWORD
from tests.rolls.lab.plugins import hidden, section, words
from tests.rolls.lab.test_packages import EXAMPLE
from tests.rpol.processes import Site, assert_wrong_call

TAG = "[wfrp]51[/wfrp]"
PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}


def install_example(target):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, *offline, "--target", target, EXAMPLE], check=True, timeout=120)
    return {"PYTHONPATH": str(target)}


def become_admin(server, announcement):
    link = re.search(r"/accounts/first-admin/\S+", announcement)[0]
    assert "Log out" in server.submit(link, username="root", **PASSWORDS).text


def api(server, token, path, **body):
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
    return server.get(f"/api/v1/{path}", json.dumps(body).encode() if body else None, headers)


def test_from_install_through_beta_to_a_verified_roll_on_live(tmp_path):
    site, installed = Site(tmp_path / "data"), install_example(tmp_path / "packages")
    with ThreadPoolExecutor() as pool:
        listed = pool.submit(site.run, "rollers", "list", **installed)
        with site.serving("--beta", **installed) as beta, site.serving(**installed) as live:
            assert re.search(r"wfrp .* Not enabled", listed.result().stdout)
            live.cookies, live.opener = beta.cookies, beta.opener  # One browser visits both.
            become_admin(live, live.announcement)
            token = pool.submit(site.run, "token", "root")
            lives = f"sqlite:///{site.data_dir}/live/rpol.sqlite3"
            misaimed = pool.submit(site.run, "reset", "--beta", RPOL_DATABASE_URL=lives)
            fingerprint = try_and_sign_off(beta)
            assert "Beta." not in (home := live.get("/").text)
            assert "Log out" in home
            game, roll = enable_and_roll(live, token.result().stdout.strip(), fingerprint)

            ledger = tmp_path / "ledger.jsonl"
            ledger.write_text(live.get(f"/api/v1/games/{game['id']}/ledger/").text)
            verified = pool.submit(site.run, "verify", ledger, **installed)
            without_plugin = pool.submit(site.run, "verify", ledger)
            reset_under_the_server(site, beta)
            assert_wrong_call(misaimed.result(), "belongs to the live instance")
            assert live.get(roll["url"].removeprefix(live.url)).status == 200
    assert verified.result().returncode == 0, verified.result().stdout
    assert without_plugin.result().returncode == 3


def try_and_sign_off(beta):
    beta.submit("/accounts/signup/", username="tester", **PASSWORDS)
    address = "/lab/?" + urlencode({"tag": TAG, "dice": 37})
    response = beta.get(address)
    assert "Beta." in response.text
    assert "noindex" in response.headers["X-Robots-Tag"]
    assert "37 vs 51 · Success · +2 SL" in section(response.text, "trial")
    assert "Automatic failure" in section(response.text, "outcomes")
    trial = {name: hidden(response.text, name) for name in ("tag", "dice", "fingerprint")}
    beta.submit(address, action="/lab/report/", verdict="works", **trial)
    beta.submit("/", action="/accounts/logout/")

    become_admin(beta, beta.announcement)
    page = beta.get("/lab/rollers/wfrp/").text
    assert f"Works {TAG} with dice 37" in words(page)
    action = "/lab/rollers/wfrp/1/sign-off/"
    signed = beta.submit("/lab/rollers/wfrp/", action=action, shown=hidden(page, "shown"))
    return re.search(r"--fingerprint ([\w-]+)", signed.text)[1]


def enable_and_roll(live, token, fingerprint):
    game = json.loads(api(live, token, "games/", name="Old World").text)
    thread = json.loads(api(live, token, f"games/{game['id']}/threads/", title="The inn").text)
    path, post = f"threads/{thread['id']}/posts/", {"character": game["gm_character"], "text": TAG}
    refused = api(live, token, path, **post)
    assert (refused.status, "not enabled" in refused.text) == (400, True)

    action = "/lab/rollers/wfrp/1/enable/"
    enabled = live.submit("/lab/rollers/wfrp/", action=action, fingerprint=fingerprint)
    assert f"Enabled wfrp version 1 ({fingerprint})" in enabled.text
    (roll,) = json.loads(api(live, token, path, **post).text)["rolls"]
    face = roll["dice"][0]["face"]
    outcome = "success" if face <= 51 else "failure"
    assert roll["result"] == {"roll": face, "success_level": 5 - face // 10, "outcome": outcome}
    logged = json.loads(api(live, token, f"games/{game['id']}/rolls/?roller=wfrp").text)
    assert [each["id"] for each in logged["results"]] == [roll["id"]]
    assert "37 vs 51 · Success" in words(live.get("/help/rollers/wfrp/").text)
    return game, roll


def reset_under_the_server(site, beta):
    reset = site.run("reset", "--beta")
    home = beta.get("/").text
    assert "Log out" not in home
    assert "/accounts/demo/" not in home
    become_admin(beta, reset.stdout)
    assert json.loads(beta.get("/api/v1/games/").text)["results"]
