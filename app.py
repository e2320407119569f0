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

SECTIONS = {
    "": {"data": "Data", "prepare": "Prepare", "choose": "Choose a method"},
    "Methods": {
        "regression": "Regression",
        "markers": "Markers",
        "panels": "Panels",
        "points": "Points",
        "rules": "Rules",
        "risk_factors": "Risk factors",
        "neurofuzzy": "Neuro-fuzzy",
        "effectiveness": "Effectiveness",
    },
    "Compare and learn": {
        "compare": "Compare",
        "frontier": "Frontier",
        "explore": "Explore",
        "sample_size": "Sample size",
        "learn": "Learn",
    },
    "Write": {"manuscript": "Manuscript"},
    "New data": {"predict": "Predict", "recordings": "Recordings"},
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
