"""What has been tried on a table. Trying many settings and keeping the best flatters the result too."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from medsel_core.data.cohort.roles import Roles
from medsel_core.settings import declared, typed
from medsel_core.workflows.catalogue import EVERY_METHOD
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep


@dataclass(frozen=True)
class Trial:
    method: str
    roles: Roles
    settings: dict[str, Any]
    seed: int
    measurements: float
    validated_auc: float | None
    from_sweep: bool = False

    @property
    def key(self) -> tuple[Any, ...]:
        """A setting that a saved trial lacks was at its recommended value."""
        settings = declared(EVERY_METHOD[self.method].estimator)
        values = (typed(self.settings.get(name, each.default)) for name, each in settings.items())
        return self.method, self.roles, self.seed, *values

    @property
    def changes(self) -> str:
        """How its settings differ from the recommended ones."""
        settings = declared(EVERY_METHOD[self.method].estimator)
        changed = [(settings[name], value) for name, value in self.settings.items() if name in settings]
        parts = [f"{s.noun} {s.show(value)}" for s, value in changed if typed(value) != typed(s.default)]
        return "; ".join([*parts, *([f"seed {self.seed}"] if self.seed else [])]) or "recommended settings"


def trial_of(result: Result) -> Trial:
    auc = result.validated.auc.value if result.validated else None
    return Trial(
        result.method.name, result.cohort.roles, dict(result.settings), result.seed, len(result.predictor.features), auc
    )


def trials_of(sweep: Sweep) -> Iterator[Trial]:
    for point, means in sweep.points():
        settings = {**sweep.settings, **point}
        yield Trial(
            sweep.method.name,
            sweep.cohort.roles,
            settings,
            sweep.seed,
            means["measurements"],
            means["validated_auc"],
            True,
        )
