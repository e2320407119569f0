"""From answers for rows to one answer for each patient."""

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.patients import Patients
from medsel_core.stats.diagnostic import ILL, UNDECIDED, WELL
from medsel_core.validation.performance import Assessment


def patient_means(values: Floats, patient: Ints) -> Floats:
    """Over each patient's rows, which lie along the last axis."""
    return np.apply_along_axis(Patients(patient).means, -1, values)


def majority(rows: Assessment, patient: Ints) -> Assessment:
    """A verdict needs more than half of all the patient's rows, so a few decided rows never speak for the rest.

    The forced call is that of most rows, and ill in a tie. The mean risk of the rows ranks the patients.
    """
    ill, well = (patient_means(rows.verdict == answer, patient) > 0.5 for answer in (ILL, WELL))
    verdict = np.select([ill, well], [ILL, WELL], UNDECIDED).astype(np.int8)
    return Assessment(patient_means(rows.risk, patient), patient_means(rows.call, patient) >= 0.5, verdict)
