"""Figures for a journal, and Word files."""

import io
import re
from itertools import combinations
from xml.etree import ElementTree

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from medsel_core.render.documents import document_bytes
from medsel_core.render.figures import chart_files
from medsel_core.render.pictures.drawing import drawn
from medsel_core.render.pictures.parts import Parts
from medsel_core.views.blocks import Bullets, Document, Figure, Printed, Table, section
from medsel_core.views.theme import SERIES, add_line, label, new_figure
from tests.cohorts import planted
from tests.render.drawing import undrawn

ODD = ["$x^2$ and $\\oops$", "<b>a</b> & <script>", "_hidden %{y}", "Давление"]


def odd_chart():
    chart = new_figure(ODD[0], ODD[1])
    for place, name in enumerate(ODD):
        add_line(chart, [0, 1], [place, place + 0.5], name, SERIES[place], mode="lines+markers")
    return chart


def test_users_text_stays_text_in_svg():
    svg = ElementTree.fromstring(chart_files(odd_chart(), ["svg"])["svg"])
    assert set(ODD) <= {each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")}


def test_series_that_differ_in_colour_differ_in_grey():
    lines = drawn(Parts(odd_chart())).axes[0].lines
    assert len({str(line._unscaled_dash_pattern) for line in lines[::2]}) == len(ODD)
    assert len({line.get_marker() for line in lines[1::2]}) == len(ODD)
    bars = new_figure()
    for colour in SERIES[:3]:
        bars.add_bar(x=["a"], y=[1], marker_color=colour)
    for one, other in combinations(drawn(Parts(bars)).axes[0].patches, 2):
        assert one.get_hatch() != other.get_hatch()
        assert one.get_x() != other.get_x()


def test_the_picture_and_its_table_hold_the_figures_numbers():
    axes = {"xaxis": {"type": "log", "range": [-1, 1]}, "yaxis": {"tickvals": [0, 1], "ticktext": ["age", label("<5")]}}
    errors = {"array": [1, 0.25], "arrayminus": [0.5, 0.125]}
    chart = new_figure(**axes).add_scatter(x=[2, 0.5], y=[0, 1], error_x=errors, mode="markers", name="ratio")
    (panel,) = drawn(Parts(chart)).axes
    assert (panel.get_xscale(), panel.get_xlim()) == ("log", (0.1, 10))
    assert np.array(panel.collections[0].get_segments())[:, :, 0].tolist() == [[1.5, 3], [0.375, 0.75]]
    table = pd.read_csv(io.BytesIO(chart_files(chart, ["csv"])["csv"]))
    assert table[["y_name", "x", "x_low", "x_high"]].to_numpy().tolist() == [
        ["age", 2, 1.5, 3],
        ["<5", 0.5, 0.375, 0.75],
    ]


def test_ticks_do_not_stretch_an_axis_of_ratios():
    ticks = {"type": "log", "tickvals": [0.1, 1, 2, 50], "ticktext": ["0.1", "1", "2", "50"]}
    low, high = drawn(Parts(new_figure(xaxis=ticks).add_scatter(x=[1, 3], y=[0, 1]))).axes[0].get_xlim()
    assert 0.9 < low < 1 and 3 < high < 3.3


def test_a_feature_that_is_not_drawn_is_named():
    assert undrawn(odd_chart()) == set()
    assert undrawn(odd_chart().update_traces(stackgroup="a")) == {"scatter.stackgroup"}


def test_word_has_its_own_headings_captions_and_tables():
    rows = pd.DataFrame({ODD[1]: [*ODD, "bell\x07"], "n": range(5)})
    blocks = [section("Results", [Table("First", rows), Bullets(ODD), Printed(ODD), Figure(ODD[0], odd_chart)])]
    word = docx.Document(io.BytesIO(document_bytes(Document(ODD[1], blocks), "a.DOCX")))
    styled = {(each.style.name, each.text) for each in word.paragraphs}
    assert {("Title", ODD[1]), ("Heading 1", "Results"), ("List Bullet", ODD[0]), ("Code", "\n".join(ODD))} <= styled
    assert {("Caption", "Table 1. First"), ("Caption", f"Figure 1. {ODD[0]}")} <= styled
    assert [cell.text for cell in word.tables[0].columns[0].cells] == [ODD[1], *ODD, "bell "]
    assert word.inline_shapes[0].width.mm == pytest.approx(85, abs=0.2)


def test_a_negative_number_keeps_its_sign_in_word_and_a_command_its_hyphens():
    blocks = ["Gain -0.1 (-0.3 to 0.1) in IL-6", Printed(["--set x=1 -1", "x / -2"])]
    word = docx.Document(io.BytesIO(document_bytes(Document("", blocks), "a.docx")))
    assert [each.text for each in word.paragraphs] == ["Gain −0.1 (−0.3 to 0.1) in IL-6", "--set x=1 -1\nx / −2"]


def test_a_command_writes_word_and_a_file_for_each_figure(medsel, tmp_path):
    X, y = planted(0, patients=80, noise=1, shifts=(1.2,))
    X.assign(ill=y).to_csv(tmp_path / "t.csv", index=False)
    command = ["sweep", "panel", tmp_path / "t.csv", "--outcome=ill", "--positive=1", "--vary=max_markers=1,2"]
    assert "name a folder" in medsel(*command, "--figures", tmp_path / "t.csv", fails=True)
    medsel(*command, "--seeds=1", "--report", tmp_path / "r.docx", "--figures", tmp_path / "figures")
    captions = [
        each.text for each in docx.Document(tmp_path / "r.docx").paragraphs if re.match(r"Figure \d", each.text)
    ]
    for ending in ("svg", "pdf", "png", "csv"):
        assert len(list(tmp_path.glob(f"figures/*.{ending}"))) == len(captions) > 1
    with Image.open(next(tmp_path.glob("figures/*-auc.png"))) as picture:
        assert (round(picture.info["dpi"][0]), picture.width) == (300, int(85 / 25.4 * 300))
