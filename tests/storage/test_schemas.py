"""The newest schemas describe what is written today. `python -m tests.storage.test_schemas` writes them.

Once a version is released, its schema stays: a change needs the next version, and a migration.
"""

import json
from pathlib import Path
from typing import Literal, Union

import pytest
from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema

from medsel_core import storage
from medsel_core.storage import model_file, study_file
from medsel_core.workflows.catalogue import EVERY_METHOD

FORMATS = model_file.FORMAT, study_file.FORMAT


class Bare(GenerateJsonSchema):
    """Without titles and descriptions, so that a new docstring is no new format."""

    def field_title_should_be_set(self, schema):
        return False

    def generate(self, schema, mode="validation"):
        whole = super().generate(schema, mode)
        for part in (whole, *whole["$defs"].values()):
            part.pop("title", None)
            part.pop("description", None)
        return whole


def schema_of(kept):
    header = {"format": Literal[kept.header["format"]], "version": Literal[kept.version], "written_by": str}
    if kept is study_file.FORMAT:
        whole = create_model("File", __base__=study_file._Stored, **header)
    else:
        kinds = [kind for method in EVERY_METHOD.values() for kind in method.estimator.predictor_types().values()]
        model = create_model("Model", __base__=model_file._Stored, predictor=Union[*kinds])
        whole = create_model("File", checksum=str, model=model, **header)
    return whole.model_json_schema(schema_generator=Bare)


@pytest.mark.parametrize("kept", FORMATS, ids=lambda kept: kept.kind)
def test_the_stored_classes_have_not_drifted_from_the_schema(kept):
    assert schema_of(kept) == kept.schema(kept.version)


if __name__ == "__main__":
    for kept in FORMATS:
        path = Path(storage.__file__).parent / "schemas" / f"{kept.kind}-{kept.version}.json"
        path.write_text(json.dumps(schema_of(kept), indent=1) + "\n")
