"""An uploader that hands its files over once and keeps no copy, so that "Clear data" leaves nothing behind."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Upload = tuple[str, bytes]  # name, content


def take_uploads(label: str, name: str, types: list[str] | None, **options: Any) -> list[Upload]:
    """The files just dropped in; on later reruns, none."""
    key = f"upload/{name}/{st.session_state.get(f'uploads/{name}', 0)}"
    st.file_uploader(label, type=types, key=key, on_change=_take, args=(name, key), **options)
    return st.session_state.pop(f"uploaded/{name}", [])


def take_upload(label: str, name: str, types: list[str] | None) -> Upload | None:
    return next(iter(take_uploads(label, name, types)), None)


def _take(name: str, key: str) -> None:
    dropped = st.session_state[key]
    files = dropped if isinstance(dropped, list) else list(filter(None, [dropped]))
    st.session_state[f"uploaded/{name}"] = [(file.name, file.getvalue()) for file in files]
    st.session_state[f"uploads/{name}"] = st.session_state.get(f"uploads/{name}", 0) + 1
    context = get_script_run_ctx()
    if context:
        context.uploaded_file_mgr.remove_session_files(context.session_id)
