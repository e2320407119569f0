"""The shell: navigation, the error boundary and the server's guard."""

import logging
from importlib.resources import files

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.progress import keep_blas_serial
from medsel_core.ui.routes import ROUTES
from medsel_core.ui.server import guard, logs, warmup
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import NotYet, begin_page
from medsel_core.ui.widgets.text import plain

# In the order of a study. A published method's entry carries its name.
SECTIONS = {
    "": {"data": "Data", "prepare": "Prepare"},
    "Ask": {
        "choose": "Choose a method",
        "markers": "Markers: ROC and risk zones",
        "panels": "Panels of markers",
        "points": "Points score",
        "rules": "Rules: rough sets",
        "risk_factors": "Risk factors: genetic selection",
        "neurofuzzy": "Neuro-fuzzy network and BBO",
        "regression": "Regression and added value",
        "effectiveness": "Effectiveness: before and after",
    },
    "Check": {
        "compare": "Compare methods",
        "frontier": "Frontier: fewer measurements",
        "explore": "Explore settings",
        "another_hospital": "Another hospital",
        "sample_size": "Sample size",
    },
    "Take out": {"manuscript": "Manuscript", "predict": "Predict"},
    "More": {"learn": "Learn", "recordings": "Recordings: ECG and EEG"},
}


def main() -> None:
    icon = (files("medsel_core.ui") / "icon.svg").read_text()
    st.set_page_config(page_title="medsel", page_icon=icon, layout="wide")
    st.logo(icon)
    pages = {
        section: [st.Page(f"pages/{name}.py", title=title, default=name == "data") for name, title in members.items()]
        for section, members in SECTIONS.items()
    }
    page = st.navigation(pages, position="top")
    warmup.wait_for_imports()
    current = study()
    style = (files("medsel_core.ui") / "page.css").read_text()
    script = f'<script src="/tabs.js" data-study="{current.identity}"></script>'
    st.container(key="shell").html(f"<style>{style}</style>{script}", unsafe_allow_javascript=True)
    begin_page()
    try:
        page.run()
    except NotYet:
        pass
    except InputError as error:
        st.error(plain(error))
    except Exception:
        logging.getLogger("medsel").exception("A page failed")
        st.error("medsel met a fault of its own. Your data is still loaded; the console says where it happened.")
    finally:
        current.jobs.start_waiting()
        warmup.start()


keep_blas_serial()
logs.hide_messages()
app = st.App(main, routes=ROUTES, middleware=guard.middleware())
