import gc
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from medsel_core import cli
from medsel_core.data import examples
from medsel_core.render import html
from tests.browsing import CHROMIUM, Visitor, chromium, serving
from tests.render.drawing import checking_figures

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=35, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes every test that needs the server, so that it is installed and compiled once."""
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("server"))
    gc.freeze()  # the collector need not walk the libraries again and again


def lacking(reason):
    """A check that cannot run is skipped on a developer's machine, and fails in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The reference data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        lacking("the reference data in ../shared is absent")
    return folder


@pytest.fixture(scope="session", autouse=True)
def every_reported_figure_can_be_printed():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(html, "unfolded", checking_figures(html.unfolded))
        yield


@pytest.fixture
def medsel(monkeypatch, capsys):
    """Run the command. Returns what it printed, parsed under --json; with `fails`, its one sentence."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["medsel", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        assert stop.value.code == (2 if fails else 0), printed.err
        if fails:
            return printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out

    return run


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        lacking("no Chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(server_log):
    """From a built wheel, started in another folder by a user whose own Streamlit settings are unsafe."""
    home, root = server_log.parent, Path(__file__).parents[1]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], cwd=root, check=True)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", home / "site"]
    subprocess.run([*pip, *home.glob("*.whl")], check=True)
    (home / ".streamlit").mkdir()
    (home / ".streamlit" / "config.toml").write_text(
        "[browser]\ngatherUsageStats = true\n[server]\naddress = 'localhost'\n[theme.light]\nprimaryColor = 'red'\n"
    )
    env = {"HOME": str(home), "USERPROFILE": str(home), "PYTHONPATH": str(home / "site")}
    with serving(
        server_log, command=[shutil.which("medsel", path=home / "site" / "bin")], cwd=home, env=env
    ) as address:
        yield address


@pytest.fixture
def visitor(browser, server):
    """A new browser on the shared server. No test's page may ask anything of another host."""
    new = Visitor(browser, server)
    yield new
    new.context.close()
    assert new.outside_requests == []


@pytest.fixture
def one_round(monkeypatch):
    """Five folds in place of fifteen, for a test that needs no exact figure."""
    from medsel_core.validation.crossvalidation import cross_validate

    monkeypatch.setattr(cross_validate, "__defaults__", (0, 1))


@pytest.fixture
def user(tmp_path_factory, monkeypatch, one_round):
    """Like `visitor`, but in this process: for all that a page does, short of how it looks."""
    from tests.in_process import User

    new = User(tmp_path_factory.mktemp("user"), monkeypatch)
    yield new
    if new.workspace:
        new.workspace.clear()


@pytest.fixture
def cleveland(tmp_path):
    """The built-in table as a file, followed by its roles, as a command takes them."""
    path = shutil.copy(Path(examples.__file__).with_name("cleveland.csv"), tmp_path)
    return [Path(path), "--outcome", "heart disease", "--positive", "yes"]
