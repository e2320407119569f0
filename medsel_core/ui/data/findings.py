"""Findings that must not be missed, each with a button for every answer."""

from collections.abc import Sequence

import streamlit as st

from medsel_core.data.findings import Answer, Finding
from medsel_core.ui.widgets.text import plain

_ICONS = {"question": ":material/help:", "caution": ":material/warning:", "note": ":material/info:"}


def ask_findings[Choices](findings: Sequence[Finding], choices: Choices, scope: str) -> Choices:
    """`choices` are the `ReadOptions` or `Roles` that the answers belong to. They come back with the one clicked."""
    for place, finding in enumerate(findings):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(finding.sentence), icon=_ICONS[finding.weight])
            choices = ask_answers(finding.answers, choices, f"{scope}/{finding.code}/{finding.column}/{place}")
    return choices


def ask_notes[Choices](findings: Sequence[Finding], choices: Choices, scope: str) -> Choices:
    """For guesses that are probably right, so their answers fold away."""
    for place, finding in enumerate(findings):
        key = f"{scope}/note/{finding.code}/{place}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(finding.sentence), width="content")
            with st.popover("Change", type="tertiary", key=key):
                choices = ask_answers(finding.answers, choices, key)
    return choices


def ask_answers[Choices](answers: Sequence[Answer], choices: Choices, scope: str) -> Choices:
    if answers:
        with st.container(horizontal=True, width="content"):
            for answer in answers:
                if st.button(plain(answer.label), key=f"{scope}/{answer.label}"):
                    choices = answer.given(choices)
    return choices
