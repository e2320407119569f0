"""What the server refuses, and that an installed wheel is the same product."""

import http.client
from urllib.parse import urlsplit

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


def test_the_main_job_runs_from_the_wheel_with_our_theme(visitor, cleveland):
    visitor.go("markers").sees("Open a table").go()
    visitor.upload(cleveland[0]).choose("Outcome", "heart disease").click("yes (139 rows)")
    button = visitor.page.get_by_role("button", name="Choose a method")
    assert button.evaluate("each => getComputedStyle(each).backgroundColor") == "rgb(10, 102, 109)"
    visitor.go("markers").sees("too close to call").sees("In patients it had not seen")
    visitor.page.get_by_text("Ask", exact=True).locator("visible=true").first.click()
    visitor.click("Panels of markers").sees("panel score =").sees("In patients it had not seen")
