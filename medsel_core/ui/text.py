"""Users' text stays text. Labels, alerts, captions, tabs, metrics, radio options and `st.table` all read Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji and arrows are found after escapes are gone, so a word joiner has to break them up.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def plain(text: object) -> str:
    """Escape text for anything that renders Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(str(text).split())))
