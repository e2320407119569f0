"""Drive the whole app without a server or a browser, with the verbs of `browsing.Visitor`. It is far quicker.

It sees what the page sends, not how that looks: text in a closed expander counts, and so does a figure's.
"""

import html
import json
import re
import secrets
from concurrent.futures import wait
from functools import partialmethod
from importlib import import_module
from pathlib import Path

from starlette.requests import Request
from streamlit.runtime.scriptrunner import ScriptRunner
from streamlit.testing.v1 import AppTest

from medsel_core.ui import routes
from medsel_core.ui.server import guard, logs, warmup
from medsel_core.ui.server.turns import turns
from medsel_core.ui.state import workspace

ROOT = Path(__file__).parents[1]
PATIENCE = 120  # seconds; a fresh machine compiles the kernels first
_SAYS = ("title", "header", "subheader", "markdown", "caption", "info", "warning", "error", "success", "code", "text")
_CHOICES = ("radio", "button_group")


def shown(markdown):
    """Roughly as a browser shows it."""
    bare = re.sub(r"\\(.)|\*\*|:material/\w+:|\u2060", lambda found: found[1] or "", markdown)
    return " ".join(bare.split())


class User:
    """One visitor with one tab. `app` is the AppTest, and `study` what the server holds for them."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.cookie = folder, secrets.token_urlsafe(32)
        self._patch = monkeypatch
        monkeypatch.syspath_prepend(ROOT)
        for module, name in ((logs, "hide_messages"), (warmup, "start"), (guard, "middleware")):
            monkeypatch.setattr(module, name, list)
        # AppTest does not know `st.App`, and would run a file of `pages/` without the shell.
        with_shell = partialmethod(ScriptRunner.__init__, script_entrypoint=import_module("app").main)
        monkeypatch.setattr(ScriptRunner, "__init__", with_shell)
        monkeypatch.setattr(turns, "wait", lambda ticket: None)  # with one visitor, there are no turns to take
        self.app, self.path = None, ""

    @property
    def workspace(self):
        return workspace.workspace_of(self.cookie)

    @property
    def study(self):
        return self.workspace.study

    def go(self, path=""):
        return self.head_for(path).settle()

    def head_for(self, path):
        if self.app is None:
            self.app = AppTest.from_file(ROOT / "app.py", default_timeout=PATIENCE)
            self.run()
        self.path, _, query = path.partition("?")
        self.app.query_params = dict(part.split("=") for part in query.split("&") if part)
        self.app.switch_page(f"pages/{self.path or 'data'}.py")
        return self.run()

    def refresh(self):
        self.app = None
        return self.go(self.path)

    def run(self):
        self._patch.setattr(workspace, "visitor_of", lambda cookies: self.cookie)
        self.app.run()
        assert not self.app.exception
        assert not any("fault of its own" in error.value for error in self.app.error)
        return self

    def settle(self):
        """Wait for the work behind each progress bar, and draw the page again."""
        while slots := [each.key[5:] for each in self.app.button if (each.key or "").startswith("stop/")]:
            jobs = filter(None, map(self.study.jobs.current, slots))
            assert not wait([job.future for job in jobs], PATIENCE).not_done
            self.run()
        return self

    def of(self, *kinds):
        return [each for each in self.app if each.type in kinds]

    def named(self, label, *kinds):
        """The widget with this label, or else the first whose label holds it."""
        labels = [(shown(each.label), each) for each in self.of(*kinds)]
        found = [each for text, each in labels if text == label] or [each for text, each in labels if label in text]
        assert found, f"no {label!r} among {[text for text, _ in labels]}"
        return found[0]

    @property
    def text(self):
        return "\n".join(filter(None, map(_text_of, self.app.main)))

    def sees(self, text):
        everything = "\n".join(filter(None, map(_text_of, self.app)))
        assert text.lower() in everything.lower(), f"no {text!r} in:\n{everything[:4000]}"
        return self

    def click(self, text):
        """A button, link, tab, radio option, toggle or expander, by its exact text."""
        for each in reversed(list(self.app)):
            options = [shown(option) for option in each.options] if each.type in _CHOICES else []
            if text in options:
                each.set_value(each.options[options.index(text)])
            elif shown(getattr(each, "label", None) or "") != text or getattr(each, "disabled", False):
                continue
            elif each.type == "page_link":
                return self.go(each.proto.page)
            elif each.type == "button":
                each.click()
            elif each.type in ("toggle", "checkbox"):
                each.set_value(not each.value)
            elif each.type == "expander" and each.key:
                self.app.session_state[each.key] = True
            elif each.type != "expander":
                continue
            return self.run().settle()
        raise AssertionError(f"nothing to click is called {text!r} in:\n{self.text[:4000]}")

    def choose(self, label, option):
        self.named(label, "selectbox", "multiselect").select(option)
        return self.run().settle()

    def type(self, label, value):
        """And press Enter, which submits a form."""
        box = self.named(label, "text_input", "text_area", "number_input")
        box.set_value(value if box.type == "number_input" else str(value))
        if box.form_id:
            next(each for each in self.app.button if each.form_id == box.form_id).click()
        return self.run().settle()

    def edit(self, name, cells):
        """Change cells of one row of the dictionary, and apply them."""
        (editor,) = self.app.data_editor
        row = editor.value["Name"].tolist().index(name)
        self.app.session_state[editor.key] = {"edited_rows": {row: cells}, "added_rows": [], "deleted_rows": []}
        return self.click("Apply changes")

    def slide(self, label, steps):
        slider = self.named(label, "slider", "select_slider")
        if slider.type == "select_slider":
            slider.set_value(slider.options[slider.options.index(slider.format_func(slider.value)) + steps])
        else:
            slider.set_value(type(slider.value)(round(slider.value + steps * slider.step, 10)))
        return self.run().settle()

    def upload(self, *paths, nth=0):
        """The sidebar's uploaders come first, as in a browser."""
        uploader = [*self.app.sidebar.file_uploader, *self.app.main.file_uploader][nth]
        files = [(Path(path).name, Path(path).read_bytes(), "application/octet-stream") for path in paths]
        uploader.set_value(files if uploader.accept_multiple_files else files[0])
        return self.run().settle()

    def fetch(self, address):
        """The server's response to a download's address."""
        headers = [(b"cookie", f"{guard.VISITOR_COOKIE}={self.cookie}".encode())]
        key = address.removeprefix("/download/")
        return routes.download(Request({"type": "http", "headers": headers, "path_params": {"key": key}}))

    def download(self, text):
        response = self.fetch([each for each in self.app.link_button if shown(each.label) == text][-1].proto.url)
        assert response.status_code == 200, response.body
        path = self.folder / secrets.token_hex(4)
        path.write_bytes(response.body)
        return path

    def example(self, title="Cleveland heart disease"):
        return self.go().click(title)


def _text_of(element):
    if element.type in ("code", "text"):
        return element.value
    if element.type in _SAYS:
        return shown(element.value)
    if element.type == "plotly_chart":
        return html.unescape(json.dumps(json.loads(element.proto.spec), ensure_ascii=False))
    if element.type in ("table", "dataframe"):
        rows = [element.value.columns, *element.value.head(50).to_numpy()]
        return "\n".join(shown(" ".join(map(str, row))) for row in rows)
    parts = [getattr(element, "label", None), *(element.options if element.type in _CHOICES else ())]
    if element.type == "metric":
        parts.append(element.value)
    return shown(" ".join(filter(None, parts)))
