"""Page, terminal and documents render one list, and pay only for what they show."""

import subprocess
import sys

import pandas as pd
import pytest

from medsel_core.render.documents import document_bytes
from medsel_core.render.terminal import print_blocks
from medsel_core.views.blocks import (
    Choice,
    Document,
    Figure,
    Heading,
    OnScreen,
    Section,
    Slow,
    Table,
    section,
    unfolded,
)
from medsel_core.views.model.view import model_report, model_view
from medsel_core.views.sweep.statements import sweep_sentence
from medsel_core.views.yes_no.votes import votes_table
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit, run
from medsel_core.workflows.sweep import sweep
from tests.cohorts import cohort_of, planted


def never():
    raise AssertionError("this was not asked for")


def test_the_terminal_pays_for_no_figure_and_no_folded_section(capsys):
    print_blocks(
        [
            "Shown\x1b[2J",
            Figure("Curve", never),
            Section("Folded", never, in_terminal=False),
            section("Only a figure", [Figure("Other", never)]),
            Slow("sum", None, "Adding", lambda: 2 + 2, lambda total: [f"Total {total}"]),
            OnScreen(never),
        ]
    )
    assert capsys.readouterr().out.split("\n\n") == ["Shown [2J", "Total 4", ""]


def test_a_document_takes_the_pages_choice_while_it_is_on_offer():
    view = [section("Part", [Choice("colour", "Colour", "red", ["red", "blue"], lambda colour: [colour])])]
    assert list(unfolded(view, answers={"colour": "blue"})) == [Heading("Part", 1), "blue"]
    assert list(unfolded(view, answers={"colour": "green"})) == [Heading("Part", 1), "red"]


def test_text_stays_text_in_a_document():
    tag = "<img src=x>"
    page = document_bytes(Document(tag, [section(tag, [tag, Table(tag, pd.DataFrame({tag: [tag]}), tag)])]))
    assert b"<img" not in page.split(b"</main>")[0]


@pytest.mark.parametrize("name", METHODS)
def test_titles_are_unique_so_that_they_can_be_pinned(name):
    X, y = planted(0, patients=24, noise=1)
    cohort = cohort_of(pd.concat([X, X + 0.1], ignore_index=True), [*y, *y], [*range(24)] * 2)
    view = model_view(fit(METHODS[name], cohort))
    titles = [(type(block), block.title) for block in unfolded(view) if isinstance(block, Table | Figure)]
    assert len(titles) == len(set(titles)) > 6


def test_a_report_holds_every_tab_and_what_the_model_rests_on():
    result = run(METHODS["panel"], cohort_of(*planted(0, patients=60, noise=1)), {"markers": ("signal0", "noise0")})
    report = list(unfolded(model_report(result).blocks))
    tabs = [block.title for block in model_view(result) if isinstance(block, Section)]
    assert tabs and all(Heading(title, 2) in report for title in tabs)
    assert any(isinstance(block, str) and block.startswith("It rests on signal0 and noise0.") for block in report)


def test_each_patients_vote_is_that_of_most_of_their_rows():
    x = pd.Series([1, 1, 0] * 6 + [0, 0, 0] * 6 + [1, 1, 1], dtype=float)
    cohort = cohort_of({"x": x}, [1] * 18 + [0] * 21, [f"P{row // 3:02}" for row in range(39)])
    table = votes_table(fit(METHODS["cutoff"], cohort)).set_index("Patient")
    ill, well = cohort.labels.ill, cohort.labels.well
    shown = table[["Truly", f"Rows answered “{ill}”", f"Rows answered “{well}”", "Vote, apparent"]]
    assert shown.loc["P00"].tolist() == [ill, 2, 1, ill]
    assert shown.loc["P06"].tolist() == [well, 0, 3, well]
    assert (shown.index[0], *shown.iloc[0]) == ("P12", well, 3, 0, ill)


def test_a_sweep_of_an_idle_setting_says_what_switches_it_on():
    cohort = cohort_of(*planted(0, patients=40, noise=1))
    idle = sweep(METHODS["rules"], cohort, {"max_rules": [2, 4]}, {"prune": False}, seeds=1)
    assert "is not in force" in sweep_sentence(idle) and "prune=true" in sweep_sentence(idle).lower()
    assert "not in force" not in sweep_sentence(sweep(METHODS["rules"], cohort, {"max_rules": [2, 4]}, seeds=1))


def test_no_view_loads_plotly_until_it_draws():
    views = {method.view for method in METHODS.values()} | {"model.view", "compare.view", "sweep.view", "yes_no"}
    imports = ", ".join(f"medsel_core.views.{view}" for view in views)
    subprocess.run([sys.executable, "-c", f"import sys, {imports}; assert 'plotly' not in sys.modules"], check=True)
