"""The model file: readable JSON that holds no patient's row, and in which nothing is ever run."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, TypeAdapter

from medsel_core.errors import InputError, no_such_file
from medsel_core.methods.classifier import Classifier
from medsel_core.outcomes.yes_no import Labels
from medsel_core.scoring.frozen import Class, Derivation, FrozenModel, freeze_estimator
from medsel_core.settings import resolve
from medsel_core.storage.files import write_new
from medsel_core.storage.formats import Format
from medsel_core.storage.migrations import MODEL_1_TO_2
from medsel_core.workflows.catalogue import find_method

FORMAT = Format("model", [MODEL_1_TO_2])
_LARGEST = 20_000_000  # bytes


class _Stored(BaseModel):
    method: str
    printed: list[str]  # for the reader; `predictor` is what scores
    labels: Labels
    classes: tuple[Class, ...]
    positive: Class | None
    form: str = "yes_no"  # of the predictor
    settings: dict[str, Any]
    predictor: dict[str, Any]
    derivation: Derivation | None
    columns: tuple[str, ...]
    has_names: bool
    horizon: float | None = None


def model_bytes(model: FrozenModel) -> bytes:
    stored = _Stored(
        method=model.method.name,
        printed=model.printed,
        form=model.predictor.form,
        predictor=TypeAdapter(model.method.estimator.predictor_types()[model.predictor.form]).dump_python(
            model.predictor, mode="json"
        ),
        **{
            name: getattr(model, name)
            for name in ("labels", "classes", "positive", "settings", "derivation", "columns", "has_names", "horizon")
        },
    )
    body = stored.model_dump(mode="json", exclude={"derivation": {"rows_digest", "analysed_digest"}})
    return json.dumps(
        FORMAT.header | {"checksum": _checksum(body), "model": body}, indent=1, ensure_ascii=False
    ).encode()


def checksum_of(model: FrozenModel) -> str:
    """That of the file which it was read from, or else of the one that it would be saved as."""
    return model.checksum or json.loads(model_bytes(model))["checksum"]


def read_model(name: str, content: bytes) -> FrozenModel:
    with FORMAT.refusing(name):
        if len(content) > _LARGEST:
            raise FORMAT.foreign(name)
        document = FORMAT.opened(name, content)
        checksum = document["checksum"]
        if checksum != _checksum(document["model"]):
            raise InputError(f"{name} is damaged, or was edited after it was saved; use the original file.")
        stored = _Stored.model_validate(FORMAT.migrated(document)["model"])
        method = find_method(stored.method)
        predictor = TypeAdapter(method.estimator.predictor_types()[stored.form]).validate_python(stored.predictor)
        predictor.assess(np.zeros((1, len(predictor.features))))  # parts that do not fit together fail here, not later
        settings = resolve(method.estimator, stored.settings)
        return FrozenModel(
            method,
            settings,
            predictor,
            stored.labels,
            stored.classes,
            stored.positive,
            stored.columns,
            stored.has_names,
            stored.derivation,
            checksum,
            stored.horizon,
        )


def open_model(path: Path) -> FrozenModel:
    if not path.is_file():
        raise no_such_file(path)
    with FORMAT.refusing(path.name), path.open("rb") as file:
        return read_model(path.name, file.read(_LARGEST + 1))


def load_model(path: str | Path) -> Classifier:
    """A fitted classifier that predicts exactly as the one that was saved.

    Parameters
    ----------
    path : str or Path
        A model file from the dashboard, a command or `save_model`, of this version or an earlier one.

    Returns
    -------
    Classifier
        Of the method that the file names.

    Raises
    ------
    InputError
        If the file is absent, damaged, edited or from a later medsel.

    Examples
    --------
    >>> from medsel_core import CutoffClassifier, load_model, save_model
    >>> save_model(CutoffClassifier().fit([[1], [2], [4], [3], [5], [6]], [0, 0, 0, 1, 1, 1]), "marker.json")
    >>> load_model("marker.json").predict([[1], [6]]).tolist()
    [0, 1]
    """
    return open_model(Path(path)).estimator()


def save_model(model: Classifier, path: str | Path) -> None:
    """Save a fitted classifier. One from `load_model` keeps its derivation, formulas and criteria.

    Parameters
    ----------
    model : Classifier
        With two classes in words other than yes and no, it needs `positive`.
    path : str or Path
        The JSON file to write, whole or not at all. It holds no patient's row.

    Examples
    --------
    >>> from medsel_core import CutoffClassifier, save_model
    >>> model = CutoffClassifier(positive="ill").fit([[1], [2], [4], [3], [5], [6]], ["well"] * 3 + ["ill"] * 3)
    >>> save_model(model, "marker.json")
    """
    write_new(Path(path), model_bytes(freeze_estimator(model)))


def _checksum(body: Any) -> str:
    """Of the content, so that line endings and indentation may change on the way."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
