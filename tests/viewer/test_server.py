import json
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from benchmarks.screenshot import viewer


def send(address, path="", body=None, **headers):
    """A GET, or with a body a POST. A path that starts with / goes without the token."""
    url = urlsplit(address)
    with closing(HTTPConnection(url.netloc)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        target = path if path.startswith("/") else url.path + path
        connection.request("GET" if body is None else "POST", target, data, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.mark.parametrize("path", ["", "js/main.js", "css/theme.css", "icon.svg"])
def test_every_file_needs_the_token(address, path):
    token = urlsplit(address).path.strip("/")
    assert send(address, path)[0] == 200
    for wrong in ("", f"/{token[:-1]}", f"/{token}x", "/%E8%AE%B0"):
        status, text, _ = send(address, f"{wrong}/{path}", Cookie=f"token={token}")
        assert status == 403
        assert "claude-mem ui" in text and token not in text


def test_only_the_page_itself_changes_anything(address, shared_home, remember):
    pin = {"id": remember("Releases are cut on Tuesdays.")["id"]}
    assert send(address, "/api/pin", pin)[0] == 403
    assert send(address, "api/pin", pin, Host="example.org")[0] == 403
    for origin in ("http://example.org", "http://127.0.0.1:1", "null"):
        assert send(address, "api/pin", pin, Origin=origin)[0] == 403
    assert send(address, f"api/pin?id={pin['id']}")[0] == 405
    assert not shared_home.ask("show", **pin)["pinned"]

    assert send(address, "api/pin", pin, Origin=f"http://{urlsplit(address).netloc}")[0] == 200
    assert shared_home.ask("show", **pin)["pinned"]


@pytest.mark.parametrize("path", ["", "/", "missing.js"])
def test_every_response_has_the_policy_and_no_cookie(address, path):
    headers = send(address, path)[2]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    assert "Set-Cookie" not in headers


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("api/wipe", {"all": True}, 404, "offers only"),
        ("api/export", {}, 404, "offers only"),
        ("api/import", {"path": "/x"}, 404, "offers only"),
        ("api/forget", {"matching": "e", "all": True}, 400, "ids"),
        ("api/list", {"op": "wipe", "all": True}, 400, "fields of list"),
        ("api/list", "{", 400, "JSON object"),
        ("api/list", "[]", 400, "JSON object"),
        ("api/list", b"\xff", 400, "JSON object"),
        ("api/list", {"limit": -1}, 400, "`limit`"),
        ("api/list", {"limit": 10**30}, 400, "too large"),
        ("api/show", {"id": "99999999"}, 404, "Nothing has the id"),
        ("api/search", {"query": "x" * 2**20}, 413, "1 MB"),
        ("../routes.py", None, 404, "Not Found"),
    ],
)
def test_a_bad_request_gets_a_clear_error(address, path, body, status, said):
    got, text, _ = send(address, path, body)
    assert got == status
    assert said in json.loads(text)["error"]["message"]


def test_a_chosen_port_a_taken_port_and_a_new_token(address, shared_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = shared_home.run("ui", "--no-open", "--port", port, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "--port" in refused.stderr

    with viewer(shared_home, "--port", str(port)) as second:
        assert urlsplit(second).netloc == f"127.0.0.1:{port}"
        assert send(second)[0] == 200
        assert send(second, urlsplit(address).path)[0] == 403
