"""Whatever a lesson or a sweep offers can be run."""

import pytest

from medsel_core.settings import declared
from medsel_core.views.blocks import figure_titled
from medsel_core.views.lessons import LESSONS, fit_lesson
from medsel_core.views.model.view import model_view
from medsel_core.views.sweep.statements import suggested_values
from medsel_core.workflows.catalogue import METHODS


@pytest.mark.parametrize("name", [name for name, lesson in LESSONS.items() if lesson.method])
def test_both_ends_of_a_lessons_slider_give_a_model_and_its_figure(name):
    lesson = LESSONS[name]
    first, last = (fit_lesson(lesson, value) for value in (min(lesson.values), max(lesson.values)))
    assert first.predictor != last.predictor
    before, after = (figure_titled(model_view(result), lesson.figure).draw() for result in (first, last))
    assert before.data and before.to_json() != after.to_json()


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_suggested_values_are_allowed(method):
    for setting in declared(method.estimator).values():
        values = suggested_values(setting)
        assert list(map(setting.parse, values)) == values
