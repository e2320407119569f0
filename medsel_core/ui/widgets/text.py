"""Users' text stays text. Labels, alerts, captions, tabs, metrics, radio options and `st.table` all read Markdown."""

import re

# No more than is needed, since a screen reader meets a widget's label with its escapes.
_MARKUP = re.compile(
    r"[\\`*\[\]$~|]|(?<![^\W_])_|_(?![^\W_])"
    r"|<(?=[A-Za-z/!?])|&(?=#?\w+;)|#(?=#*$)"  # a tag, an entity, the end of a heading
    r"|^[-+>#]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"  # a list, a quotation, a heading
)
# Links, emoji and arrows are found after escapes are gone, so a word joiner has to break them up.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def plain(text: object) -> str:
    """Escape text for anything that renders Markdown."""
    return _MARKUP.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(str(text).split())))
