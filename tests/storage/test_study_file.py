"""The study file."""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from medsel_core import InputError
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import EXAMPLES
from medsel_core.data.reading import ReadOptions, open_bytes, reread
from medsel_core.storage.study_file import SavedStudy, read_study, study_bytes
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.history import trial_of
from medsel_core.workflows.result import run

KEPT = Path(__file__).parents[1] / "formats" / "study-1.medsel"
CSV = b"id,seen,pain,age,ill\n" + b"".join(
    b"p%d,2020-01-%02d,%s,%d,%d\n"
    % (n, n + 1, [b"none", b"mild", b"severe"][n % 3], 999 if n == 4 else 40 + n * n % 23, n % 2)
    for n in range(24)
)


@pytest.mark.parametrize(
    "table", [open_bytes("study.csv", CSV, ReadOptions(missing={"age": ("999",)})), EXAMPLES["cleveland"].load()]
)
def test_a_study_reopens_whole(table):
    roles = Roles("ill", "1") if "ill" in table.kinds else EXAMPLES["cleveland"].roles
    result = run(METHODS["panel"], build_cohort(table, roles), {"markers": ["pain"]} if "ill" in table.kinds else {}, 5)
    again = read_study("s", study_bytes(SavedStudy(table, roles, 5, history=[trial_of(result)])))
    pd.testing.assert_frame_equal(again.table.frame, table.frame)
    assert (again.table.notes, again.table.dictionary, again.roles, again.seed) == (
        table.notes,
        table.dictionary,
        roles,
        5,
    )
    assert again.table.fingerprint == table.fingerprint == reread(again.table, again.table.options).fingerprint
    assert [trial.key for trial in again.history] == [trial_of(result).key]


def test_version_1_opens_for_good():
    """The kept file is never rewritten."""
    study = read_study(KEPT.name, KEPT.read_bytes())
    cohort = build_cohort(study.table, study.roles)
    assert (cohort.outcomes.patients, cohort.outcomes.cases, study.table.options.missing) == (
        303,
        139,
        {"cholesterol (mg/dL)": ("9999",)},
    )
    assert study.table.frame["cholesterol (mg/dL)"].sum() == 74748
    assert [trial.method for trial in study.history] == [
        "cutoff",
        "panel",
        "rules",
        "genetic",
        "neurofuzzy",
        "logistic",
    ]
    for trial in study.history:
        result = run(METHODS[trial.method], cohort, trial.settings, trial.seed)
        assert result.validated.auc.value == pytest.approx(trial.validated_auc, abs=0.02)


def test_the_kept_study_opens_in_the_dashboard_with_its_settings(user):
    user.go().upload(KEPT).sees("303 patients").go("panels").sees("A panel of 3 measurements")
    user.go("explore").click("History and pinned runs").sees("6 combinations")


def test_a_damaged_foreign_or_newer_study_is_refused():
    whole = KEPT.read_bytes()
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    for content in (whole[:-40], bytes(flipped), CSV):
        with pytest.raises(InputError, match="damaged, or is not a medsel study"):
            read_study("s", content)
    newer = io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("study.json", json.dumps({"format": "medsel study", "version": 99}))
    with pytest.raises(InputError, match="newer medsel"):
        read_study("s", newer.getvalue())


@pytest.mark.parametrize("filling", [b"{}," * 2_000_000, b" " * 50_000_000], ids=["values", "bytes"])
def test_a_study_that_unpacks_to_too_much_is_refused_unread(filling):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.json", b'{"history": [' + filling + b"{}]}")
    with pytest.raises(InputError, match="unpacks to more"):
        read_study("s", content.getvalue())
