"""Save the study as one file, and reopen it."""

from medsel_core.ui.state.study import Study
from medsel_core.ui.state.workspace import workspace
from medsel_core.ui.widgets.display import offer

SUFFIX = "medsel"


def offer_study(study: Study) -> None:
    def make() -> bytes:
        from medsel_core.storage.study_file import SavedStudy, study_bytes

        assert study.table
        return study_bytes(
            SavedStudy(
                study.table,
                study.cohort.roles if study.cohort else None,
                dict(study.choices),
                [*study.history.values()],
            )
        )

    about = "The table, its roles, your settings and the run history. Drop the file on this page to reopen it."
    offer("Save study (holds patient data)", make, f"study.{SUFFIX}", help=about)


def reopen(name: str, content: bytes) -> None:
    from medsel_core.storage.study_file import read_study

    saved = read_study(name, content)
    study = workspace().open(saved.table, saved.roles)
    study.choices.update(saved.choices)
    study.record_all(saved.history)
