"""Save the study as one file, and reopen it."""

from functools import partial

from medsel_core.ui.data.roles import role_choices
from medsel_core.ui.state.study import Study
from medsel_core.ui.state.workspace import workspace
from medsel_core.ui.widgets.display import offer

SUFFIX = "medsel"


def offer_study(study: Study) -> None:
    about = "The table, its roles, your settings, pins and run history. Drop the file on this page to reopen it."
    offer("Save study (holds patient data)", partial(_saved, study), f"study.{SUFFIX}", help=about)


def _saved(study: Study) -> bytes:
    from medsel_core.storage.study_file import SavedStudy, study_bytes
    from medsel_core.ui.state.chosen_settings import DESIGN, take_settings

    assert study.table
    page = {name: value for name, value in study.choices.items() if name not in role_choices(study.roles)}
    seed, design, settings = page.pop("seed", 0), page.pop(DESIGN, None), take_settings(page)
    history = [*study.history.values()]
    return study_bytes(SavedStudy(study.table, study.roles, seed, settings, history, page, design, study.pins))


def reopen(name: str, content: bytes) -> None:
    from medsel_core.storage.study_file import read_study
    from medsel_core.ui.state.chosen_settings import DESIGN, as_choices

    saved = read_study(name, content)
    study = workspace().open(saved.table, saved.roles)
    study.choices.update(saved.page, seed=saved.seed)
    study.choices[DESIGN] = saved.design
    for method, chosen in saved.settings.items():
        study.choices.update(as_choices(method, chosen))
    study.record_all(saved.history)
    study.pins = saved.pins
