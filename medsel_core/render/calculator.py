"""The calculator for the ward, as one HTML file."""

from collections.abc import Sequence
from pathlib import Path

from medsel_core.render.html import environment
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.storage.files import write_new
from medsel_core.views.blocks import unfolded
from medsel_core.views.calculator.view import Calculator, calculator


def calculator_bytes(made: Calculator) -> bytes:
    template, blocks = environment().get_template("calculator.html"), list(unfolded(made.text.blocks))
    return template.render(title=made.text.title, blocks=blocks, model=made.model, warnings=made.warnings).encode()


def write_calculator(path: Path, model: FrozenModel, external: Sequence[ExternalValidation] = ()) -> None:
    write_new(path, calculator_bytes(calculator(model, external)))
