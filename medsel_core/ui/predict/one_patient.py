"""A form for one patient, and the model's answer with its reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from medsel_core.data.conform.ranges import span
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.features import encode
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.prepare.new_patients import Completed
from medsel_core.data.reading import from_frame, judged, reread
from medsel_core.outcomes.outcome import Labels
from medsel_core.scoring.answers import risk_columns, score_rows
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import show_answer, show_cautions, show_figure
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.classes.figures import risks_figure
from medsel_core.views.model.statements import patient_sentence
from medsel_core.views.predict.figures import pushes_figure, zone_figure
from medsel_core.wording import number

_SIDES = {"classes": Labels("the leading class", "the next"), "grades": Labels("a higher grade", "a lower grade")}
_MOST_FIELDS = 60
_PATIENT_CHOICES = "one patient."


def show_one_patient(model: FrozenModel) -> None:
    predictor, asked = model.predictor, _asked(model)
    if len(asked) > _MOST_FIELDS:
        st.info(f"This model needs {len(asked):,} measurements; score a file instead.")
        return
    fields = st.grid(min_column_width=220)
    entered = {}
    for entry in asked:
        with fields.container():
            entered[entry.name] = [_ask(entry)]
    if all(value == [None] for value in entered.values()):
        st.info("Enter the patient's values. Leave a field empty where it is not known.")
        return
    st.button("Next patient", on_click=_forget_patient)
    table = _as_confirmed(model, pd.DataFrame(entered))
    for name, value in table.frame[list(table.worked_out)].iloc[0].dropna().items():
        st.caption(plain(f"Worked out: {name} = {value if isinstance(value, str) else number(value, 4)}"))
    values = encode(table.frame, predictor.features)
    assessment, rows, in_doubt = score_rows(model, table)
    answer = patient_sentence(
        replace(assessment, risk=rows[risk_columns(model)].to_numpy().T.reshape(assessment.risk.shape)), model.labels
    )
    if table.is_outside[0]:
        answer = f"This patient is outside the model's criteria, so its answer may not hold. {answer}"
    show_answer("No decision until the value in doubt is corrected or confirmed." if in_doubt[0] else answer)
    show_cautions([f"Note: {note}." for note in rows["note"] if note and note != predictor.undecided_note])

    if in_doubt[0] or predictor.lacks_too_much(values)[0]:
        return
    if model.form != "yes_no":
        show_figure(risks_figure(assessment.risk[:, 0], model.labels), "The risk of each class")
    reasons = predictor.explain(values[0], model.labels)
    st.markdown("\n".join(f"- {plain(reason.text)}" for reason in reasons if reason.push is None))
    if predictor.has_scale and np.isfinite(score := predictor.score(values)[0]):
        show_figure(zone_figure(predictor, float(score), model.labels), "The patient's place")
    pushing = [reason for reason in reasons if reason.push is not None]
    if pushing:
        show_figure(pushes_figure(pushing, _SIDES.get(model.form, model.labels)), "What each part adds")


def _asked(model: FrozenModel) -> list[Entry]:
    """The sources of a derived column in its place, and then what the criteria need, short of the outcome."""
    recipe, entries = model.recipe, model.dictionary.by_name()
    outcome = ancestors(model.derivation.roles.outcome_columns, recipe.sources) if model.derivation else []
    judged = [name for name in recipe.inputs(recipe.judged) if name not in outcome]
    return [entries[name] for name in dict.fromkeys([*recipe.inputs(model.predictor.names), *judged])]


def _ask(entry: Entry) -> float | str | None:
    name, label = f"{_PATIENT_CHOICES}{entry.name}.{entry.kind}", plain(entry.name)
    if entry.levels:
        return remembered(st.selectbox, name, None, label, options=entry.levels, index=None, placeholder="Not known")
    if entry.kind == "date":
        return remembered(st.text_input, name, "", label, placeholder="2024-01-31", autocomplete="off").strip() or None
    seen = f"Seen: {span(entry.seen)}" if entry.seen else None
    return remembered(st.number_input, name, None, label, value=None, format="%g", step=1.0, placeholder=seen)


def _as_confirmed(model: FrozenModel, entered: pd.DataFrame) -> Completed:
    """The patient as a file of one row would be read, with a tick box for each value in doubt."""
    table = model.completed(from_frame("one patient", entered, like=model.dictionary))
    confirmed = []
    for suspect in table.suspects:
        claim = f"{suspect.column} really is {suspect.values[0]}"
        if remembered(st.checkbox, f"{_PATIENT_CHOICES}{claim}", False, plain(claim)):
            confirmed.append(suspect)
    if not confirmed:
        return table
    return model.completed(reread(table, judged(table.options, confirmed, "real"), model.dictionary))


def _forget_patient() -> None:
    study().choices = {name: value for name, value in study().choices.items() if not name.startswith(_PATIENT_CHOICES)}
