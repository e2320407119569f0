"""Hands-on lessons. The address holds the lesson and its control, and never anything of the user's."""

from typing import Any

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import show_chart
from medsel_core.ui.widgets.display import show_answer, show_figure, show_title
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import figure_titled
from medsel_core.views.effect import statements as effect
from medsel_core.views.effect.figures import e_figure
from medsel_core.views.model import statements
from medsel_core.views.model.view import model_view
from medsel_core.views.yes_no import trust
from medsel_core.wording import as_text, plural, two_places
from medsel_core.workflows.lessons import LESSONS, Lesson, effect_lesson, fit_lesson
from medsel_core.workflows.result import validate


def choose() -> tuple[str, float]:
    """A link's lesson and value count once, when it is opened; after that the widgets write the address."""
    # Given as the widgets' defaults: a value set through the state is lost if a rerun overtakes it.
    asked = st.query_params.get("lesson", "")
    options: dict[str, Any] = {
        "default": asked if asked in LESSONS else next(iter(LESSONS)),
        "format_func": lambda name: LESSONS[name].title,
        "required": True,
        "label_visibility": "collapsed",
    }
    name = st.pills("Lesson", list(LESSONS), key="lesson", **options)
    lesson = LESSONS[name]
    linked = st.query_params.get("value") if asked == name else None
    start = next((value for value in lesson.values if as_text(value) == linked), lesson.start)
    left, right = st.columns(2, gap="large")
    left.markdown(lesson.idea)
    right.markdown(f"**Try it.** {lesson.task}")
    value = right.select_slider(lesson.control, lesson.values, start, key=f"lesson/{name}", format_func=as_text)
    st.latex(lesson.formula)
    st.query_params.from_dict({"lesson": name, "value": as_text(value)})
    return name, value


def show_classifier(name: str, lesson: Lesson, value: float) -> None:
    result = computed("lesson", (name, value), lambda: fit_lesson(lesson, value), "Fitting")
    if result is None:
        return
    answer = st.container()
    published, honest = st.columns(2, border=True)
    published.metric("As published: AUC in the same patients", plain(two_places(result.apparent.auc.value or 0)))
    published.markdown(plain(trust(result.apparent, result.cohort.labels, "In the patients it was made from")))
    with honest:
        checked = computed("lesson/validation", (name, value), lambda: validate(result), "Validating", 0)
        if checked and checked.validated:
            st.metric("Validated: AUC in new patients", plain(two_places(checked.validated.auc.value or 0)))
            st.markdown(plain(trust(checked.validated, result.cohort.labels)))
    shown = checked or result
    with answer:
        show_answer(statements.headline(shown))
    show_chart(figure_titled(model_view(shown), lesson.figure))
    show_source(result.cohort.table)


def show_effect(strength: float) -> None:
    if result := computed("lesson", ("effect", strength), lambda: effect_lesson(strength), "Resampling"):
        above = sum((measure.e.value or 0) > 1 for measure in result.measures)
        show_answer(effect.headline(result))
        published, honest = st.columns(2, border=True)
        published.metric("As published: measures with E above 1", above)
        published.markdown(f"The programme would be called effective in {plural(above, 'measure')}.")
        honest.metric("Validated: measures shown to improve", sum(each.verdict == "better" for each in result.findings))
        honest.markdown("The verdict allows for direction, for baseline differences and for chance.")
        show_figure(e_figure(result), "Effectiveness E")
        show_source(result.table)


def show_source(table: Table) -> None:
    st.caption(plain(f"Data: {table.name}. {table.credit} To share this lesson as it stands, copy the address."))


show_title("Learn")
name, value = choose()
if LESSONS[name].method:
    show_classifier(name, LESSONS[name], value)
else:
    show_effect(value)
