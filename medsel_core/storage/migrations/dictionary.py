"""How each column was cleaned is now its entry in a dictionary."""

from medsel_core.storage.formats import Document


def give_the_model_a_dictionary(document: Document) -> None:
    derivation = document["model"]["derivation"]
    if derivation:
        _cleaning_as_dictionary(derivation)


def give_the_table_a_dictionary(study: Document) -> None:
    _cleaning_as_dictionary(study["table"])


def _cleaning_as_dictionary(owner: Document) -> None:
    """A number's labels were kept by code, and are now kept by word, as they already were for a model."""
    entries = owner.pop("cleaning")["columns"]
    for entry in entries:
        labels = entry.pop("labels", [])
        entry["spellings"] = [pair[::-1] for pair in labels] if entry["kind"] == "number" else labels
    owner["dictionary"] = {"entries": entries}
