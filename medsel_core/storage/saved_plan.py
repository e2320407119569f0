"""What a study's Regression page was last asked."""

from medsel_core.storage.chosen import ChosenSettings
from medsel_core.storage.study_file import SavedStudy
from medsel_core.workflows.catalogue import REGRESSION
from medsel_core.workflows.regress.plan import IMPUTATIONS, Plan


def saved_plan(study: SavedStudy) -> Plan:
    """The terms are the method's setting; the rest are the page's own choices."""
    terms = study.settings.get(REGRESSION.name, ChosenSettings()).resolved(REGRESSION.estimator, {})["terms"]
    asked = {name.removeprefix("regress."): value for name, value in study.page.items() if name.startswith("regress.")}
    added, percent = tuple(asked.get("added", ())), asked.get("treat_from")
    named = [*terms, *added, *([study.roles.outcome] if study.roles else [])]

    def by_term(choice: str) -> tuple[tuple[str, str], ...]:
        chosen = {text: str(asked.get(f"{choice}.{text}") or "").strip() for text in named}
        return tuple((text, value) for text, value in chosen.items() if value)

    return Plan(
        terms,
        added,
        by_term("per"),
        by_term("reference"),
        asked.get("imputations", IMPUTATIONS),
        None if percent is None else round(percent / 100, 10),
        tuple(asked.get("subgroups", ())),
        asked.get("rank", False),
    )
