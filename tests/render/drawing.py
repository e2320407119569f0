"""What a Plotly figure holds that its picture for print does not show."""

import re

import matplotlib

from medsel_core.render.pictures.drawing import drawn
from medsel_core.render.pictures.parts import Parts
from medsel_core.views.blocks import Figure

# Pointing and clicking; and spacing, which print works out for itself.
_FOR_THE_SCREEN = re.compile(
    r"\w+\.(hover.*|customdata|(un)?selected\..*|legendgroup|cliponaxis|fixedrange|automargin|constrain|autotickangles"
    r"|minorloglabels|ticklabeloverflow|tickangle|tickmode|title\.standoff|colorbar\.title\.side|dragmode|clickmode)"
    r"|layout\.(template\..*|margin\..*|legend\..*|grid\.(rows|pattern|[xy]gap)|barmode|bargap)"
    r"|scatter\.text|annotation\.ayref"
)


def undrawn(chart):
    chart.data = [trace for trace in chart.data if "x" not in trace or trace.x is None or len(trace.x)]  # has marks
    parts = Parts(chart)
    with matplotlib.rc_context({"text.parse_math": False}):
        drawn(parts)
    return {name for name in parts.unread() if not _FOR_THE_SCREEN.fullmatch(name)}


_checked = set()


def checking_figures(unfolded):
    """Wraps a renderer's loop over blocks, so that the figures of any report that any test writes are checked."""

    def checking(*arguments, **options):
        for block in unfolded(*arguments, **options):
            if isinstance(block, Figure) and block.title not in _checked:
                _checked.add(block.title)
                lacking = undrawn(block.draw())
                assert not lacking, f"render/pictures does not draw {sorted(lacking)} of {block.title}"
            yield block

    return checking
