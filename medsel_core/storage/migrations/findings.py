"""A study's ledger was sentences, and is now findings."""

import re

from medsel_core.storage.formats import Document

_FLAG_HINT = re.compile(r" \(--[^)]*\)")


def ledger_as_findings(study: Document) -> None:
    table = study["table"]
    cautions = set(table.pop("cautions"))
    suspected = {suspect["note"] for suspect in table["suspects"]}
    table["findings"] = [
        {
            "code": "warning" if note in cautions else "remark",
            "template": "{text}",
            "weight": "caution" if note in cautions else "note",
            "parameters": {"text": _FLAG_HINT.sub("", note)},
        }
        for note in table.pop("notes")
        if note not in suspected
    ]
