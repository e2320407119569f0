"""The result of a programme, laid out for page, terminal and report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict
from medsel_core.views.blocks import Block, Caution, Chart, Figure, Lead, Note, Section, Table
from medsel_core.views.effect import courses, figures, grounds, statements, tables
from medsel_core.views.effect.amounts import ranked

_MOST_DRAWN = 24
_MOST_PANELS = 12  # each has its own axes, which the browser is slow to draw


def effect_view(result: Effect, most_rows: int | None = None) -> list[Block]:
    """Tables hold every measure, unless `most_rows` is given."""
    parts = _Parts(result, ranked(result.findings), ranked(result.other_visits), most_rows)
    if result.programme.has_control:
        sections = {
            "Verdicts": parts.verdicts,
            "Differences": parts.differences,
            "Course" if len(result.programme.visits) > 2 else "Group means": parts.course,
            "J before and after": parts.separation,
            "Subsets": parts.subsets,
        }
    else:
        sections = {"Verdicts": parts.verdicts, "Changes": parts.changes, "Course": parts.course}
    return [
        Lead(statements.headline(result)),
        Note(grounds.basis(result)),
        *map(Caution, grounds.cautions(result)),
        *(Section(title, contents) for title, contents in sections.items()),
        Section("Dropouts", parts.dropouts),
    ]


@dataclass(frozen=True)
class _Parts:
    result: Effect
    findings: list[Finding]
    other_visits: list[Finding]
    most_rows: int | None

    def verdicts(self) -> Iterator[Block]:
        if not self.result.programme.has_control:
            yield from self._figure("Each patient, before and after", courses.paired_figure, _MOST_PANELS)
            if self.result.programme.patients > courses.MOST_LINES:
                yield Note(f"The lines are {courses.MOST_LINES} patients, spread evenly over the first visit.")
        elif self.result.has_several_arms:
            yield from self._forest()
        else:
            yield from self._e()
        yield from self._table("Verdicts", tables.verdicts_table)
        if not self.result.programme.has_control:
            yield from self._table("Who changed, and which way", tables.moves_table)
        if any(finding.verdict in (Verdict.LOWER, Verdict.HIGHER) for finding in self.findings):
            yield Note("To read these as better or worse, say in the settings which direction is better.")
        yield from map(Note, grounds.skew_notes(self.result))

    def differences(self) -> Iterator[Block]:
        if not self.result.has_several_arms:
            yield from self._forest()
        yield from self._table("Differences, treated minus control", tables.differences_table)
        yield from self._table("Yes/no measures at the later visit", tables.risks_table)
        yield from self._table("Differences at the other visits", tables.differences_table, self.other_visits)

    def changes(self) -> Iterator[Block]:
        yield from self._figure("Changes, with 95% intervals", figures.forest_figure)
        yield from self._table("Changes", tables.changes_table, [*self.findings, *self.other_visits])

    def course(self) -> Iterator[Block]:
        one_each = list({finding.measure.pair.course: finding for finding in self.findings}.values())
        about = (
            "Means with 95% intervals, of everyone who has the measure at that visit; geometric on a log scale. "
            "Their numbers stand under the visit, in the order of the legend."
        )
        yield from self._figure("Means at each visit", courses.course_figure, _MOST_PANELS, one_each, note=about)
        if len(self.result.programme.visits) > 2:
            yield from self._table("Course", tables.course_table)
        yield from self._table("Means of the patients with both visits", tables.means_table)

    def separation(self) -> Iterator[Block]:
        if self.result.has_several_arms:
            yield from self._e()
        about = "Above the dotted line, the arms moved apart. Far to the right, they already differed at the start."
        yield from self._figure("J before against J after", figures.j_figure, note=about)
        yield from self._table("J and E", tables.e_table)
        yield from self._figure("E at the other visits", figures.e_figure, findings=self.other_visits)
        yield from self._table("J and E at the other visits", tables.e_table, self.other_visits)

    def subsets(self) -> Iterator[Block]:
        how = "The search adds two measures and removes one, by J at the later visit."
        flattered = "A winner's E is flattered."
        for arm, search in self.result.searches.items():
            whose = f"{arm}: " if self.result.has_several_arms else ""
            yield whose + statements.search_sentence(search, self.result)
            if not isinstance(search, str):
                yield Figure(f"{whose}E by subset size", partial(figures.size_figure, search), note=flattered)
                yield Table(f"{whose}Best subset of each size", tables.subsets_table(search), f"{how} {flattered}")
                path = Table(f"{whose}Search path", tables.path_table(search))
                yield Section(f"{whose}Every step of the search", partial(list, [path]), in_terminal=False)

    def dropouts(self) -> Iterator[Block]:
        programme = self.result.programme
        yield Figure("Flow of patients", partial(courses.flow_figure, programme))
        yield Table("Patients by arm and visit", tables.attendance_table(programme))
        yield from self._table("Complete cases beside the mixed model", tables.mixed_table)
        if programme.has_control and len(programme.visits) == 2 and any(f.measure.mixed for f in self.findings):
            yield Note(
                "With one later visit, the mixed model has only the first to learn from. The complete cases are "
                "already adjusted for that, so the two estimates are the same."
            )
        yield from self._table("Patients who have each measure at both visits", tables.completeness_table)

    def _e(self) -> Iterator[Block]:
        about = f"Triangles point the way of the adjusted difference; lines are 95% intervals. {grounds.ABOUT_E}"
        yield from self._figure("Effectiveness E", figures.e_figure, note=about)

    def _forest(self) -> Iterator[Block]:
        about = (
            "Squares: the difference at the later visit between patients who started alike (ANCOVA). Circles: how much "
            "more the treated arm changed. Each 95% interval stands alone; p-values allow for how many there are."
        )
        yield from self._figure("Forest plot", figures.forest_figure, note=about)

    def _figure(
        self,
        title: str,
        draw: Callable[[Effect, Sequence[Finding]], Chart],
        most: int = _MOST_DRAWN,
        findings: list[Finding] | None = None,
        note: str = "",
    ) -> Iterator[Block]:
        """The clearest findings are drawn first, so a figure of only some must not pass for all of them."""
        findings = self.findings if findings is None else findings
        if len(findings) > most:
            note = f"The figure shows the first {most} of {len(findings):,} measures, by verdict. {note}".strip()
        if findings:
            yield Figure(title, partial(draw, self.result, findings[:most]), note=note)

    def _table(
        self,
        title: str,
        make: Callable[[Effect, Sequence[Finding]], pd.DataFrame],
        findings: list[Finding] | None = None,
    ) -> Iterator[Block]:
        findings = self.findings if findings is None else findings
        shown = findings[: self.most_rows]
        rows = make(self.result, shown)
        cut_short = f"The table covers the first {len(shown):,} of {len(findings):,} measures; --json holds them all."
        if not rows.empty:
            yield Table(title, rows, cut_short if len(shown) < len(findings) else "")
