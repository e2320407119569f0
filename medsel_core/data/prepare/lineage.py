"""Which columns come from which."""

from collections.abc import Iterable, Mapping

Sources = Mapping[str, tuple[str, ...]]  # derived column -> those that its formula names, in the order of the steps


def ancestors(names: Iterable[str], sources: Sources) -> list[str]:
    """The columns, and all that they are computed from."""
    found = dict.fromkeys(names)
    for name in reversed(list(sources)):
        if name in found:
            found |= dict.fromkeys(sources[name])
    return list(found)


def leaks(sources: Sources, outcomes: Iterable[str], unusable: Iterable[str]) -> dict[str, str]:
    """The columns that must not predict because of where they come from, each with its reason.

    `outcomes` holds the outcome and its time, and `unusable` the columns that are left out as leaks.
    """
    own = list(outcomes)
    reasons = {name: "helps to define the outcome" for name in ancestors(own, sources) if name not in own}
    tainted = {*own, *reasons, *unusable}
    for name, parents in sources.items():
        parent = next((parent for parent in parents if parent in tainted), None)
        if parent is not None and name not in own:
            reasons.setdefault(name, f"is derived from {parent}")
            tainted.add(name)
    return reasons
