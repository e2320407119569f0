import pandas as pd

from medsel_core.data.prepare.prepared import prepare, steps_of, unprepared
from medsel_core.data.prepare.steps import Carry, Criterion, Derived, Join, OneRow, Stack
from medsel_core.data.reading import from_frame
from medsel_core.storage.study_file import SavedStudy, read_study, study_bytes


def test_a_study_keeps_its_steps_and_the_files_that_they_name():
    ward = from_frame("ward", pd.DataFrame({"id": [1, 1, 2, 3], "day": [0, 1, 0, 0], "kg": [70.5, None, 80, 30]}))
    others = {
        "east": from_frame("east", pd.DataFrame({"id": [4, 5, 6], "day": 0, "kg": [61.5, 62, 63]})),
        "labs": from_frame("labs", pd.DataFrame({"id": [1, 2, 4], "m": [1.7, 1.8, 1.6]})),
    }
    steps = (
        Stack(("east",)),
        Join("labs", (("id", "id"),)),
        Carry("id", "day"),
        OneRow("id", "last", "day", "1", (("kg", "lowest"),)),
        Derived("bmi", "kg / m ** 2"),
        Criterion("kg < 40", excludes=True),
    )
    table = prepare(ward, steps, others)
    reopened = read_study("s.medsel", study_bytes(SavedStudy(table))).table
    assert steps_of(reopened) == steps
    pd.testing.assert_frame_equal(reopened.frame, table.frame)
    pd.testing.assert_frame_equal(unprepared(reopened).frame, ward.frame)
