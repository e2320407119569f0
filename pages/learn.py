"""Hands-on lessons. The address holds the lesson and its control, and never anything of the user's."""

from functools import partial

import streamlit as st

from medsel_core.data.examples import EXAMPLES
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import show_blocks, show_chart
from medsel_core.ui.widgets.display import show_answer, show_figure, show_title
from medsel_core.ui.widgets.numbers import typed_number
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import figure_titled
from medsel_core.views.effect import statements as effect
from medsel_core.views.effect.figures import e_figure
from medsel_core.views.lessons import LESSONS, Lesson, effect_lesson, fit_lesson
from medsel_core.views.model import statements
from medsel_core.views.model.view import model_view
from medsel_core.views.timed.lesson import censoring_lesson
from medsel_core.views.yes_no.statements import trust
from medsel_core.wording import as_text, percent, plural, two_places
from medsel_core.workflows.result import validate


def linked_value(lesson: Lesson) -> float:
    whole = all(isinstance(value, int) for value in lesson.values)
    try:
        return typed_number(st.query_params.get("value", ""), whole, min(lesson.values), max(lesson.values))
    except InputError:
        return lesson.start


def write_lesson() -> None:
    st.query_params.from_dict({"lesson": study().choices["learn.lesson"]})


def write_value(name: str) -> None:
    st.query_params.from_dict({"lesson": name, "value": as_text(study().choices[f"learn.value.{name}"])})


def choose() -> tuple[str, float]:
    """The address says what is shown, and only a change of a widget writes it, so the browser's Back works."""
    name = st.query_params.get("lesson", "")
    if name not in LESSONS:
        name = next(iter(LESSONS))
    lesson = LESSONS[name]
    value = linked_value(lesson)
    study().choices.update({"learn.lesson": name, f"learn.value.{name}": value})
    titles = {each: LESSONS[each].title for each in LESSONS}
    looks = {"format_func": titles.get, "required": True, "label_visibility": "collapsed"}
    remembered(st.pills, "learn.lesson", name, "Lesson", options=list(titles), on_change=write_lesson, **looks)
    left, right = st.columns(2, gap="large")
    left.markdown(lesson.idea)
    with right:
        st.markdown(f"**Try it.** {lesson.task}")
        steps = {"options": sorted({*lesson.values, value}), "format_func": as_text}
        write = partial(write_value, name)
        remembered(st.select_slider, f"learn.value.{name}", lesson.start, lesson.control, on_change=write, **steps)
    st.latex(lesson.formula)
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
    result = computed("lesson", ("effect", strength), lambda: effect_lesson(strength), "Resampling")
    if result:
        above = sum((measure.e.value or 0) > 1 for measure in result.measures)
        show_answer(effect.headline(result))
        published, honest = st.columns(2, border=True)
        published.metric("As published: measures with E above 1", above)
        published.markdown(f"The programme would be called effective in {plural(above, 'measure')}.")
        honest.metric("Validated: measures shown to improve", sum(each.verdict == "better" for each in result.findings))
        honest.markdown("The verdict allows for direction, for baseline differences and for chance.")
        show_figure(e_figure(result), "Effectiveness E")
        show_source(result.table)


def show_censoring(lost_yearly: float) -> None:
    lesson = censoring_lesson(lost_yearly)
    show_answer(lesson.answer)
    for cell, (label, risk) in zip(st.columns(len(lesson.risks)), lesson.risks.items(), strict=True):
        cell.metric(label, percent(risk), border=True)
    show_blocks(lesson.blocks)
    show_source(EXAMPLES["heart_failure"].load())


def show_source(table: Table) -> None:
    st.caption(plain(f"Data: {table.name}. {table.credit} To share this lesson as it stands, copy the address."))


show_title("Learn")
name, value = choose()
if LESSONS[name].method:
    show_classifier(name, LESSONS[name], value)
elif name == "censoring":
    show_censoring(value)
else:
    show_effect(value)
