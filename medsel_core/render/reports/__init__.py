"""A report for each kind of analysis."""

from medsel_core.views.blocks import Block, Chart, Figure, section


def picture(title: str, chart: Chart) -> Figure:
    return Figure(title, lambda: chart)


def pictures(charts: dict[str, Chart]) -> list[Block]:
    return [picture(title, chart) for title, chart in charts.items()]


def sectioned(sections: dict[str, list[Block]]) -> list[Block]:
    return [*sections[""], *(section(title, blocks) for title, blocks in sections.items() if title)]
