"""No rule finds every leak, so the user sees what a result rests on, and can take a measurement out."""

from dataclasses import replace

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import RestsOn

_MOST_BUTTONS = 15
_MARKED = "not known in time."  # with a column's name; holds whether it had been put back


def show_rests_on(block: RestsOn) -> None:
    current = study()
    assert current.cohort
    names = [name for name in block.names if name in current.cohort.X]
    marked = [name for name in current.cohort.roles.ignore if _MARKED + name in current.choices]
    with st.container(horizontal=True, vertical_alignment="center", key="rests_on"):
        if names:
            st.caption(
                plain(f"{block.who} rests on these. Click one not known at the time of the decision:"), width="content"
            )
        if len(names) > _MOST_BUTTONS:
            with st.popover(f"All {len(names):,} measurements"):
                clicked = _buttons(names)
        else:
            clicked = _buttons(names)
        for name in marked:
            if st.button(
                plain(f"Undo leaving out {name}"), key=f"undo/{name}", icon=":material/undo:", type="tertiary"
            ):
                clicked = name
    if clicked:
        try:
            _toggle(clicked)
        except InputError as error:
            st.error(plain(error))
        else:
            st.rerun()


def _buttons(names: list[str]) -> str | None:
    about = "Not known at the time of the decision: leave it out, and fit again."
    looks = {"icon": ":material/close:", "size": "small", "help": about}
    clicked = [name for name in names if st.button(plain(name), key=f"not known/{name}", **looks)]  # type: ignore[arg-type]
    return clicked[0] if clicked else None


def _toggle(name: str) -> None:
    """Leave the column out, or give it back the role that it had. The Data page's form follows."""
    from medsel_core.data.cohort.building import build_cohort

    current = study()
    assert current.cohort
    before = current.cohort.roles
    ignore, keep = ([each for each in names if each != name] for names in (before.ignore, before.keep))
    if name not in before.ignore:
        ignore.append(name)
        current.choices[_MARKED + name] = name in before.keep
    elif current.choices.pop(_MARKED + name):
        keep.append(name)
    current.use(build_cohort(current.cohort.table, replace(before, ignore=tuple(ignore), keep=tuple(keep))))
    current.choices |= {"ignore": ignore, "keep": keep}
