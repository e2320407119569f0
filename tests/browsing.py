"""Start a real server and drive it as a user would."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError, expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PATIENCE_MS = 90_000  # a fresh machine compiles the kernels first
expect.set_options(timeout=PATIENCE_MS)
_NAVIGATE = "path => { history.pushState(null, '', path); dispatchEvent(new PopStateEvent('popstate')) }"
# A busy server may be slow to begin a run, so the page is not idle while it waits for an answer. A late poll gets none.
_TRACK_ANSWERS = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); this.addEventListener('message', () => { window.answerDue = 0 }) }
    send(data) { window.answerDue = performance.now() + 5000; super.send(data) }
}"""
_REPLACED = """async ([element, patience]) => {
    for (const start = performance.now(); element.isConnected; await new Promise(resolve => setTimeout(resolve, 25)))
        if (performance.now() - start > patience) throw 'the files were never taken';
}"""
# A widget may pause before it asks for a run, so until one is seen the wait is longer.
_SETTLE = """async patience => {
    const one = css => document.querySelector(css), start = performance.now();
    let quiet = 0, wasBusy = false;
    while (quiet < (wasBusy ? 5 : 16)) {
        if (performance.now() - start > patience) throw 'the page never settled';
        const isIdle = one('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning' && one('h1')
            && performance.now() > window.answerDue
            && !one('[data-testid=stProgress], [data-testid=stSkeleton], [data-stale=true]')
            && ![...document.querySelectorAll('details')].some(expander => expander.getAnimations().length);
        [quiet, wasBusy] = isIdle ? [quiet + 1, wasBusy] : [0, true];
        await new Promise(resolve => setTimeout(resolve, 25));
    }
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(log, *arguments, command=(sys.executable, "-m", "medsel_core"), cwd=None, env=None):
    """Yield the address of a server on loopback whose output goes to the file `log`."""
    port = free_port()
    with log.open("w") as output:
        command = [*command, "--no-browser", "--port", str(port), *arguments]
        server = subprocess.Popen(command, stdout=output, stderr=output, cwd=cwd, env=os.environ | (env or {}))
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
        )
        yield browser
        browser.close()


class Visitor:
    """One browser, with its own cookies. `requests` holds every address that it asked for."""

    def __init__(self, browser, address, width=1366, height=900, **options):
        self.address, self.requests = address, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.add_init_script(_TRACK_ANSWERS)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def go(self, path=""):
        return self.head_for(path).settle()

    def head_for(self, path):
        """Within the app once it is loaded, as the browser's Back button does; that is far quicker than a load."""
        if self.page.url == "about:blank" or "?" in path:
            self.page.goto(f"{self.address}/{path}")
        else:
            self.page.evaluate(_NAVIGATE, f"/{path}")
        return self

    def refresh(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until nothing is running, in the page or behind it."""
        self.page.evaluate(_SETTLE, PATIENCE_MS)
        text = self.text
        assert "fault of its own" not in text and "encountered an error" not in text
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        return self

    def click(self, text):
        """A button, tab, radio option, toggle or expander, by its exact text."""
        self.page.get_by_text(text, exact=True).locator("visible=true").last.click()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        offered = self.page.get_by_role("option", name=option, exact=True)
        for _ in range(5):  # the list closes if the page moves under it
            box.click()
            box.fill("")
            box.fill(option)
            with suppress(TimeoutError):
                offered.click(timeout=3000)
                return self.settle()
        raise AssertionError(f"{label} does not offer {option}")

    def type(self, label, value):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input:not([type=range]), textarea"))
        field.fill(str(value))
        field.press("Enter")
        return self.settle()

    def slide(self, label, steps):
        slider = self.page.get_by_role("slider", name=label).first
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")
        # The box beside the slider follows once the server has taken the value.
        box = slider.locator("xpath=ancestor::*[@data-testid='stHorizontalBlock'][1]").get_by_role("textbox")
        expect(box).to_have_value(f"{float(slider.get_attribute('aria-valuetext')):g}")
        return self.settle()

    def upload(self, *paths, nth=0):
        """The app replaces an uploader once it has taken the files."""
        uploader = self.page.locator("input[type=file]").nth(nth).element_handle()
        uploader.set_input_files(paths)
        self.page.evaluate(_REPLACED, [uploader, PATIENCE_MS])
        return self.settle()

    def download(self, text):
        with self.page.expect_download() as download:
            self.page.get_by_text(text, exact=True).locator("visible=true").last.click()
        return download.value.path()

    def example(self, title="Cleveland heart disease"):
        return self.go().click(title)

    @property
    def outside_requests(self):
        return [url for url in self.requests if not url.startswith((self.address, "data:", "blob:", "file:"))]
