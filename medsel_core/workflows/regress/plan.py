"""What the user asks of a regression."""

from collections.abc import Iterable
from dataclasses import dataclass

from medsel_core.data.cohort.building import Cohort
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import MOST_LEVELS, Term, learn_terms, parsed
from medsel_core.wording import exact, plural

IMPUTATIONS = 20


@dataclass(frozen=True)
class Plan:
    terms: tuple[str, ...]  # they are also the base, to which markers are added
    added: tuple[str, ...] = ()
    per: tuple[tuple[str, str], ...] = ()  # a column, and a number of its units or "sd"
    reference: tuple[tuple[str, str], ...] = ()  # a column and one of its levels
    imputations: int = IMPUTATIONS  # 0 leaves out the rows that have a gap
    treat_from: float | None = None  # the risk at which net benefit is judged; by default, the overall risk
    subgroups: tuple[str, ...] = ()  # within whose levels the first term is estimated
    rank: bool = False  # every other marker, by added value
    seed: int = 0

    def arguments(self) -> list[str]:
        """As the command line takes them."""
        options = [
            *(f"--term={text}" for text in self.terms),
            *(f"--added={text}" for text in self.added),
            *(f"--ratio-per={name}={amount}" for name, amount in self.per),
            *(f"--reference={name}={level}" for name, level in self.reference),
            *(f"--subgroup={name}" for name in self.subgroups),
            f"--imputations={self.imputations}",
        ]
        if self.treat_from is not None:
            options.append(f"--treat-from={exact(self.treat_from)}")
        if self.rank:
            options.append("--rank")
        return options


def terms_in(cohort: Cohort, texts: Iterable[str]) -> tuple[Term, ...]:
    """Refuses, with the reason, a column that is not among the predictors or cannot be a term."""
    wanted = list(texts)
    for text in wanted:
        name = parsed(text, cohort.table.frame.columns)[0]
        if name not in cohort.X:
            cohort.having(name)
        if cohort.X[name].nunique() < 2:
            raise InputError(f"{name} does not vary in these patients, so it has no ratio; leave it out.")
    terms = learn_terms(wanted, cohort.sample)
    for term in terms:
        if term.width >= MOST_LEVELS:
            levels = plural(term.width + 1, "level")
            raise InputError(f"{term.text} has {levels}, too many for a ratio each; merge them into a few.")
    return terms
