"""What the server refuses, and that an installed wheel is the same product."""

import http.client
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browsing import Visitor, serving

ROOT = Path(__file__).parents[1]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "bWVkc2VsbWVkc2VsbWVkcw==",
}


def ask(server, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(server).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_a_page_comes_with_a_policy_and_a_private_cookie(server):
    response = ask(server)
    assert "default-src 'self'" in response.getheader("Content-Security-Policy")
    assert "HttpOnly" in response.getheader("Set-Cookie")


def test_another_host_or_origin_is_refused(server):
    assert ask(server, Host="clinic.invalid").status == 400
    assert ask(server, "/_stcore/stream", Origin="http://localhost:9", **UPGRADE).status == 403
    assert ask(server, "/_stcore/stream", Origin=server, **UPGRADE).status == 101


def test_a_busy_port_gets_a_sentence(server, medsel):
    assert "in use" in medsel("--port", urlsplit(server).port, fails=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A server from a built wheel, started in another folder by a user whose own Streamlit settings are unsafe."""
    home = tmp_path_factory.mktemp("home")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], cwd=ROOT, check=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        home / "site",
        *home.glob("*.whl"),
    ]
    subprocess.run(install, check=True)
    (home / ".streamlit").mkdir()
    (home / ".streamlit" / "config.toml").write_text(
        "[browser]\ngatherUsageStats = true\n[server]\naddress = 'localhost'\n[theme.light]\nprimaryColor = 'red'\n"
    )
    env = {"HOME": str(home), "PYTHONPATH": str(home / "site")}
    with serving(home / "log", command=[home / "site" / "bin" / "medsel"], cwd=home, env=env) as address:
        yield address


@pytest.mark.skipif(os.name == "nt", reason="the launcher script has another name on Windows")
def test_the_main_job_runs_from_an_installed_wheel(browser, installed, cleveland):
    user = Visitor(browser, installed).go("markers").sees("Open a table").go()
    user.upload(cleveland[0]).choose("Outcome", "heart disease").click("yes (139 rows)")
    button = user.page.get_by_role("button", name="Choose a method")
    assert button.evaluate("each => getComputedStyle(each).backgroundColor") == "rgb(11, 110, 117)"
    user.go("markers").sees("too close to call").sees("In patients it had not seen")
    user.go("panels").sees("panel score =").sees("In patients it had not seen")
    assert user.outside_requests == []
