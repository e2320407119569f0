"""Tables that open with one click. Each has a module here with a `frame()`."""

from dataclasses import dataclass
from importlib import import_module

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import from_frame
from medsel_core.data.table import Table

SIMULATED = "Simulated from a fixed seed: these are not real patients."


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    about: str
    credit: str
    roles: Roles | None

    def load(self) -> Table:
        return from_frame(self.title, import_module(f"{__name__}.{self.name}").frame(), credit=self.credit)

    def cohort(self) -> Cohort:
        assert self.roles
        return build_cohort(self.load(), self.roles)


_ALL = (
    Example(
        "cleveland",
        "Cleveland heart disease",
        "303 patients referred for coronary angiography, with 13 clinical and exercise-test findings.",
        "Janosi, Steinbrunn, Pfisterer and Detrano, UCI Machine Learning Repository, doi:10.24432/C52P4X, CC BY 4.0. "
        "Columns and levels renamed.",
        Roles("heart disease", "yes"),
    ),
    Example(
        "breast_cancer",
        "Wisconsin breast cancer",
        "569 fine-needle aspirates of a breast mass, with 30 measurements of the cell nuclei.",
        "Wolberg, Street and Mangasarian, UCI Machine Learning Repository, as shipped with scikit-learn.",
        Roles("diagnosis", "malignant"),
    ),
    Example(
        "magnetocardiography",
        "Magnetocardiography (simulated)",
        "81 patients with ischaemia and 70 controls, with 8 indices of the heart's magnetic field.",
        SIMULATED,
        Roles("ischaemia", "yes"),
    ),
    Example(
        "anaesthesia",
        "Anaesthesia EEG (simulated)",
        "Several EEG epochs for each patient, labelled awake or anaesthetised, some of them wrongly.",
        SIMULATED,
        Roles("state", "awake", patient="patient"),
    ),
    Example(
        "seven_rows",
        "The rough-set paper's seven rows",
        "A teaching table, too small to validate: watch rows enter the positive region as beta rises.",
        "Ningler, Stockmanns, Schneider, Kochs and Kochs (2009), doi:10.1016/j.artmed.2009.07.004.",
        Roles("d", "2"),
    ),
    Example(
        "stroke_school",
        "Stroke school (simulated)",
        "36 trained patients and 33 others, with 12 measures at two visits. For the Effectiveness page.",
        SIMULATED,
        None,
    ),
    Example(
        "obstetric",
        "Blood loss at delivery (simulated)",
        "40 recorded risk factors, of which only a few truly matter. The outcome is a loss above 0.5% of body weight.",
        SIMULATED,
        Roles("heavy blood loss", "yes"),
    ),
    Example(
        "heart_failure",
        "Survival in heart failure (simulated)",
        "500 patients who were followed for up to six years. The question is the risk of death by three years.",
        SIMULATED,
        Roles("death", "yes", time="follow-up (months)", horizon=36),
    ),
    Example(
        "jaundice",
        "Causes of jaundice (simulated)",
        "340 patients with one of four diagnoses, and their liver tests. All four classes are analysed at once.",
        SIMULATED,
        Roles("cause"),
    ),
    Example(
        "p_waves",
        "P waves (simulated)",
        "37 patients with cardiomyopathy and 18 controls, with an averaged P wave for each minute.",
        SIMULATED,
        Roles("cardiomyopathy", "yes", patient="patient"),
    ),
)
EXAMPLES = {example.name: example for example in _ALL}
