"""The manual's samples run, its links hold, and its settings reference is current.

Run this module to write the settings reference again.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from medsel_core.methods.effectiveness import EffectSettings
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.settings import declared, typed
from medsel_core.signals.options import Options
from medsel_core.workflows.catalogue import EVERY_METHOD

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
INTRODUCTION = """# Settings

Change a setting on its page, with `--set NAME=VALUE`, or as a keyword in Python. Give a list with commas, and an item
that holds a comma in double quotes. The recommended values are meant for patients the model has not seen; those of
`--preset published` follow the paper, for replication and teaching. This page is generated from the declarations.
"""


def settings_reference():
    def section(title, settings):
        rows = [
            f"| `{s.name}` | {s.help} | {s.allowed} | {shown(s.default)} | "
            f"{shown(s.published) * (s.published != s.default)} |"
            for s in settings
        ]
        header = ["| Name | Meaning | Allowed | Recommended | As published |", "|---|---|---|---|---|"]
        return "\n".join([f"\n## {title}\n", *header, *rows, ""]) if rows else ""

    def shown(value):
        return "not set" if value in (None, ()) else f"`{typed(value)}`"

    shared = declared(ThresholdClassifier)
    owners = {f"{m.title}: `{m.name}`": m.estimator for m in EVERY_METHOD.values()}
    owners |= {"Effectiveness: `effect`": EffectSettings, "Recordings: `features`": Options}
    own = (section(title, [s for s in declared(o).values() if s != shared.get(s.name)]) for title, o in owners.items())
    return "".join(
        [
            INTRODUCTION,
            section("Cut-off and zone: every classifier (the rules take only your own limits)", shared.values()),
            *own,
        ]
    )


def test_the_settings_reference_is_current():
    assert (ROOT / "docs" / "settings.md").read_text("utf-8") == settings_reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_hold_and_samples_run(page, tmp_path, monkeypatch, medsel, request):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    examples = "medsel_core/data/examples"
    shutil.copytree(ROOT / examples, tmp_path / examples, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    if page.name == "guide.md":  # its studies are on public tables
        for name in set(re.findall(r"`(\w+\.csv)`", text)):
            shutil.copy(next(request.getfixturevalue("shared").rglob(name)), tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, sample in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.S | re.M):
        if language == "python":
            exec(sample, names)
            continue
        for program, *words in map(shlex.split, sample.replace("\\\n", " ").splitlines()):
            {"cp": shutil.copy, "medsel": medsel}[program](*words)


if __name__ == "__main__":
    (ROOT / "docs" / "settings.md").write_text(settings_reference(), "utf-8")
