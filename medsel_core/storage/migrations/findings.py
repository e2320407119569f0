"""A study's ledger was sentences, and is now findings."""

import re

from medsel_core.storage.formats import Document

_FLAG_HINT = re.compile(r" \(--[^)]*\)")


def ledger_as_findings(study: Document) -> None:
    table = study["table"]
    cautions = set(table.pop("cautions"))
    suspects = {suspect["note"]: suspect for suspect in table.pop("suspects")}
    table["findings"] = []
    for note in table.pop("notes"):
        finding = {"code": "remark", "template": "{text}", "parameters": {"text": _FLAG_HINT.sub("", note)}}
        if note in suspects:
            finding |= _suspect(note, suspects[note]["column"], suspects[note]["values"])
        elif note in cautions:
            finding |= {"code": "warning", "weight": "caution"}
        table["findings"].append(finding)


def _suspect(note: str, column: str, values: list[str]) -> Document:
    return {
        "code": "suspect",
        "weight": "caution",
        "column": column,
        "parameters": {"text": note, "values": values},
        "answers": [
            {"label": label, "option": option, "value": values, "column": column}
            for label, option in (("Declare missing", "missing"), ("Keep as real", "real"))
        ],
    }
