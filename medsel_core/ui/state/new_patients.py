"""The file of new patients that a visitor has open, with what they have said about it."""

from dataclasses import dataclass, field

from medsel_core.data.findings import OpenQuestion
from medsel_core.data.prepare.steps import Derived
from medsel_core.data.reading import Dictionary, ReadOptions, open_bytes


@dataclass(frozen=True)
class NewPatients:
    upload: tuple[str, bytes] = field(repr=False)  # name, content
    answers: dict[Dictionary, ReadOptions] = field(default_factory=dict)  # for each model that it was tried with
    bridges: dict[Dictionary, tuple[Derived, ...]] = field(default_factory=dict)  # likewise
    where: str = ""  # the formula that its rows must meet, if not all are taken

    def options_for(self, dictionary: Dictionary) -> ReadOptions:
        """What was said about the file as a whole holds for every model."""
        other = next(reversed(self.answers.values()), ReadOptions())
        return self.answers.get(dictionary, other.without_columns())

    @classmethod
    def after(cls, old: NewPatients | None, upload: tuple[str, bytes], dictionary: Dictionary) -> NewPatients:
        """A damaged file is refused before it displaces `old`. A corrected one keeps the matches that still apply."""
        if old is None:
            return cls(upload)
        try:
            table = open_bytes(*upload)
        except OpenQuestion:
            return cls(upload)
        present = {entry.plain_name for entry in table.dictionary.entries}
        said = old.options_for(dictionary)
        sources = {name: source for name, source in said.sources.items() if source in present}
        meanings = {name: words for name, words in said.meanings.items() if name in present}
        missing = {name: codes for name, codes in said.missing.items() if name in present}
        options = ReadOptions(sources=sources, meanings=meanings, missing=missing)
        # A formula such as chemo = 1 is true of one hospital, so it carries over only to a file of the same name.
        return cls(upload, {dictionary: options}, old.bridges if upload[0] == old.upload[0] else {})
