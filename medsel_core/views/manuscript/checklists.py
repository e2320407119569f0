"""STARD 2015 and TRIPOD+AI, by item number and in our own words.

An item has its number, its subject, the parts of a manuscript that can answer it, and what is left for the authors.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from medsel_core.views.blocks import Table

Item = tuple[str, str, str, str]
ALL = "All of it"

_STARD: Sequence[Item] = (
    ("1", "A title or abstract that names diagnostic accuracy", "", ALL),
    ("2", "A structured abstract", "", ALL),
    ("3", "Background, and what the test is meant for", "", ALL),
    ("4", "Aims and hypotheses", "", ALL),
    ("5", "Prospective or retrospective", "", ALL),
    ("6", "Who was eligible", "steps", "The criteria by which patients entered the table"),
    ("7", "How candidates were found", "", ALL),
    ("8", "Setting, place and dates", "", ALL),
    ("9", "Consecutive, random or convenient series", "", ALL),
    ("10a", "The index test", "analysis model", "How it was measured"),
    ("10b", "The reference standard", "", ALL),
    ("11", "Why that reference standard", "", ALL),
    ("12a", "The index test's cut-offs, and their origin", "analysis model", "Whether any was fixed beforehand"),
    ("12b", "The reference standard's cut-offs, and their origin", "", ALL),
    ("13a", "What readers of the index test knew", "", ALL),
    ("13b", "What assessors of the reference standard knew", "", ALL),
    ("14", "How accuracy was estimated and compared", "analysis", ""),
    ("15", "Undecided results", "analysis answers", "Unclear results before the table was made"),
    ("16", "Missing results", "ledger characteristics", "Why they are missing"),
    ("17", "Accuracy in subgroups", "subgroups centres", "Which analyses were planned"),
    ("18", "The planned sample size", "", ALL),
    ("19", "A diagram of the patients' flow", "flow", "Patients who never entered the table"),
    ("20", "The patients' characteristics", "characteristics", ""),
    ("21a", "Severity among those with the condition", "", ALL),
    ("21b", "Other diagnoses among those without it", "", ALL),
    ("22", "Time and treatment between the two tests", "", ALL),
    ("23", "The test's answers against the truth", "answers", ""),
    ("24", "Accuracy, with its uncertainty", "performance", ""),
    ("25", "Harm from either test", "", ALL),
    ("26", "Limits", "limits", "Bias in design and recruitment"),
    ("27", "What it means for practice", "", ALL),
    ("28", "Registration", "", ALL),
    ("29", "Where to find the protocol", "", ALL),
    ("30", "Funding, and the funders' part", "", ALL),
)
_TRIPOD: Sequence[Item] = (
    ("1", "A title with the model's task, patients and outcome", "", ALL),
    ("2", "The abstract", "", ALL),
    ("3a", "Clinical context, and existing models", "", ALL),
    ("3b", "For whom the model is meant, and who will use it", "", ALL),
    ("3c", "Known inequalities in health", "", ALL),
    ("4", "Aims", "", ALL),
    ("5a", "Where the data come from", "", ALL),
    ("5b", "Dates of recruitment and follow-up", "", ALL),
    ("6a", "Setting and centres", "", ALL),
    ("6b", "Who was eligible", "steps", "The criteria by which patients entered the table"),
    ("6c", "Treatments received", "", ALL),
    ("7", "Cleaning and checking the data", "steps ledger", "What was done before the table was opened"),
    ("8a", "The outcome and its horizon", "analysis", "How and when it was assessed, and why it was chosen"),
    ("8b", "Who judged the outcome", "", ALL),
    ("8c", "Blinding of the outcome", "", ALL),
    ("9a", "The candidate predictors", "characteristics ledger", "Why these were collected"),
    ("9b", "What each predictor is", "characteristics", "How and when each was measured, and any blinding"),
    ("9c", "Who judged the predictors", "", ALL),
    ("10", "Why the study has this size", "size", "How the size was decided"),
    ("11", "Missing data", "ledger characteristics", "Why they are missing"),
    ("12a", "Which data developed and which tested the model", "analysis", ""),
    ("12b", "How predictors entered the model", "analysis model", ""),
    ("12c", "Type of model, its building, tuning and validation", "analysis settings", "Why this type"),
    ("12d", "How differences between centres were examined", "centres", ""),
    ("12e", "The measures of performance", "analysis performance", "Why these measures"),
    ("12f", "How the model was updated", "updating", ""),
    ("12g", "How predictions were computed for evaluation", "external", "Which model file was used"),
    ("13", "Unequal classes", "settings", "Why any weighting was chosen"),
    ("14", "Fairness", "", ALL),
    ("15", "What the model gives, and its thresholds", "analysis model", "The clinical reason for a threshold"),
    ("16", "How the evaluation data differ in setting and definitions", "", ALL),
    ("17", "Ethical approval and consent", "", ALL),
    ("18a", "Funding", "", ALL),
    ("18b", "Competing interests", "", ALL),
    ("18c", "The protocol", "", ALL),
    ("18d", "Registration", "", ALL),
    ("18e", "Access to the data", "", ALL),
    ("18f", "Access to the code", "settings", "Where readers can get it"),
    ("19", "Involvement of patients and the public", "", ALL),
    ("20a", "The patients' flow", "flow", "Patients who never entered the table, and any follow-up time"),
    ("20b", "The patients' characteristics", "characteristics", "Dates and treatments"),
    ("20c", "Evaluation patients beside development patients", "populations", ""),
    ("21", "Patients and events in each analysis", "flow analysis", ""),
    ("22", "The model in full", "model", "Any limits on its use"),
    ("23a", "Performance, with intervals", "performance subgroups", "Key subgroups that are not shown"),
    ("23b", "Performance across centres", "centres", ""),
    ("24", "Results of updating", "updating", ""),
    ("25", "Interpretation", "", ALL),
    ("26", "Limits", "limits", "Bias in design and recruitment"),
    ("27a", "Poor or absent inputs in use", "", ALL),
    ("27b", "What users must do and know", "", ALL),
    ("27c", "Next steps", "", ALL),
)
CHECKLISTS = {"STARD 2015": _STARD, "TRIPOD+AI": _TRIPOD}


def checklist(name: str, places: Mapping[str, Sequence[str]]) -> Table:
    """`places` says where the manuscript has each part. An item points only at what is there."""
    rows = []
    for number, subject, parts, left in CHECKLISTS[name]:
        found = dict.fromkeys(place for part in parts.split() for place in places.get(part, ()))
        if parts and not found:
            left = "All of it, if it applies: nothing pinned answers it"
        rows.append((number, subject, "; ".join(found) or "–", left or "–"))
    note = f"In our own words; a journal will want the official {name} form. A place is a pointer, not a verdict."
    return Table(f"{name} checklist", pd.DataFrame(rows, columns=["Item", "Subject", "Where", "For the authors"]), note)
