"""Runs the `rpol` command as a host would, on a data folder of the test's own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

MANAGE = Path(__file__).parents[2] / "manage.py"


class Site:
    def __init__(self, data_dir):
        self.data_dir = data_dir

    def _call(self, arguments, variables):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("RPOL_")}
        env = inherited | {"RPOL_DATA_DIR": str(self.data_dir)} | variables
        return {"args": [sys.executable, MANAGE, *arguments], "env": env, "text": True}

    def run(self, *arguments, stdin="", **variables):
        call = self._call(arguments, variables)
        return subprocess.run(**call, input=stdin, capture_output=True, timeout=120)

    @contextmanager
    def serving(self, *arguments, **variables):
        call = self._call(["serve", "--port", "0", "--workers", "1", *arguments], variables)
        with subprocess.Popen(**call, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            server = Server()
            try:
                # The announcement is one write, made once the port is listening.
                server.announcement = os.read(process.stdout.fileno(), 65536).decode()
                assert server.announcement, process.stderr.read()
                server.url = re.search(r"serving at (\S+)/", server.announcement)[1]
                yield server
            finally:
                process.terminate()
                server.log = process.stderr.read()
        assert process.returncode == 0, server.log


class Server:
    """A running site, and one visitor's cookies."""

    def __init__(self):
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def get(self, path, data=None, headers=None):
        request = Request(self.url + path, data, headers or {})
        try:
            response = self.opener.open(request, timeout=60)
        except HTTPError as refusal:
            response = refusal
        with response:
            response.text = response.read().decode()
        return response

    def submit(self, path, *, action=None, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path).text)[1]
        return self.get(action or path, urlencode(fields | {"csrfmiddlewaretoken": token}).encode())


def assert_wrong_call(result, words):
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.count("\n") == 1, result.stderr
    assert words in result.stderr
