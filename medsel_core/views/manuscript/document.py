"""The manuscript: the pinned results in their order, with tables and figures numbered."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from medsel_core.errors import InputError
from medsel_core.storage.pins import Piece, Pin
from medsel_core.views import table_one
from medsel_core.views.blocks import Block, Bullets, Caution, Document, Figure, Note, Table, section, unfolded
from medsel_core.views.history import history_table, tried_sentence
from medsel_core.views.manuscript.checklists import CHECKLISTS, checklist
from medsel_core.views.manuscript.pieces import block_of, pieces_of
from medsel_core.views.manuscript.references import cited_in
from medsel_core.wording import listing, plural
from medsel_core.workflows.history import Trial

BY, GUIDELINE = "manuscript.by", "manuscript.checklist"  # the names of the page's choices
OUTDATED = "The data has changed since this result was pinned. Its numbers are those of the earlier data."
# The parts that a checklist asks for, by the titles of the tables and figures that hold them.
_TITLES = {
    "flow": r"^Flow|^Patient flow",
    "characteristics": f"^{table_one.TITLE}",
    "performance": r"ROC curve|[Cc]alibration|^(Performance|The methods side|Decision curve|External validation|AUC)",
    "answers": r"against the truth|^External answers",
    "model": r"^Points$|^Nomogram",
    "subgroups": r"[Ss]ubgroup",
    "centres": r"\b[Cc]entres?\b",
    "populations": r"^The two populations",
    "external": r"^External",
    "updating": r"[Rr]ecalibrat",
}
_IN_THE_DIAGRAM = "Patients after each step"
_ABOUT_TRIALS = "of method, settings and roles"  # a pin's own count of them is out of date


def suited_checklist(pins: Sequence[Pin]) -> str | None:
    """STARD for markers judged one at a time, TRIPOD+AI for a model, and neither for a programme."""
    commands = [pin.command for pin in pins if not pin.command.startswith("medsel effect ")]
    if not commands:
        return None
    is_diagnostic = all(re.match(r"medsel (run|sweep) cutoff ", each) and "--horizon" not in each for each in commands)
    return "STARD 2015" if is_diagnostic else "TRIPOD+AI"


def manuscript(
    pins: Sequence[Pin],
    fingerprint: str,
    trials: Sequence[Trial],
    guideline: str | None = None,
    characteristics: Table | None = None,
) -> Document:
    """`fingerprint` is that of the data as it is now. `characteristics` stands in for the first result's Table 1."""
    if not pins:
        raise InputError("Nothing is pinned in this study. Press Pin on a result's page, then save the study again.")
    draft, named = _Draft(), dict(zip(_distinct(pin.title for pin in pins), pins, strict=True))
    guideline = guideline if guideline in list(CHECKLISTS) else suited_checklist(pins)
    outdated = [name for name, pin in named.items() if pin.fingerprint != fingerprint]
    doubts = [f"The data has changed since these were pinned: {listing(outdated)}."] if outdated else []
    if characteristics and not _describes(characteristics, pins[0], fingerprint):
        characteristics = None
        doubts.append("Table 1 is not divided as you asked, since the first result is of other patients.")
    results = _results(draft, named, fingerprint, characteristics)
    methods = _methods(draft, named, len(trials), guideline)
    limits = _limits(draft, named, len(trials))
    draft.series = "S"
    supplement = _supplement(draft, named, trials)
    if guideline:
        supplement.append(section("Reporting checklist", [draft.numbered(checklist(guideline, draft.places))]))
    body = [section("Methods", methods), section("Results", results), section("Limits", limits)]
    return Document(
        "Manuscript draft",
        [
            *map(Caution, doubts),
            *body,
            section("References", cited_in(" ".join(_words(body)))),
            section("Supplement", supplement),
        ],
    )


def outline(pins: Sequence[Pin], document: Document) -> str:
    kinds = Counter(type(block) for block in unfolded(document.blocks))
    items = f"{plural(kinds[Table], 'table')} and {plural(kinds[Figure], 'figure')}"
    return f"The draft reports {plural(len(pins), 'result')}, with {items}."


class _Draft:
    """Numbers tables and figures as they come, and notes where each part of a checklist stands."""

    def __init__(self) -> None:
        self.series = ""  # S in the supplement
        self.counts: Counter[str] = Counter()
        self.places: defaultdict[str, list[str]] = defaultdict(list)

    def numbered(self, block: Block) -> Block:
        if not isinstance(block, Table | Figure):
            return block
        kind = f"{type(block).__name__} {self.series}"
        self.counts[kind] += 1
        label = f"{kind}{self.counts[kind]}"
        parts = [part for part, pattern in _TITLES.items() if re.search(pattern, block.title)]
        for part in ["characteristics"] if "characteristics" in parts else parts:
            self.places[part].append(label)
        return replace(block, title=f"{label}. {block.title}")

    def laid_out(self, pieces: Iterable[Piece]) -> list[Block]:
        return [self.numbered(block_of(piece)) for piece in pieces]


def _methods(draft: _Draft, pins: dict[str, Pin], tried: int, guideline: str | None) -> list[Block]:
    """What several results share is said once."""
    first = next(iter(pins.values()))
    steps = _steps(first)
    described = [table_one.METHOD] if draft.places["characteristics"] else []
    sections: list[Block] = [section("Data", [*map(block_of, first.ledger[:1]), *_in_prose(steps), *described])]
    draft.places["steps"] += ["Methods, Data"] if steps else []
    draft.places["analysis"].append("Methods")
    said: list[Piece] = []
    for name, pin in pins.items():
        own = [piece for piece in pin.methods if piece not in said and piece.kind in ("sentence", "bullets")]
        shared = ["Its other methods are as described above."] if any(piece in said for piece in pin.methods) else []
        own_steps = _steps(pin) if _steps(pin) != steps else []
        sections.append(section(name, [*_in_prose(own_steps), *map(block_of, own), *shared]))
        said += own
    lines = (line for pin in pins.values() for piece in pin.reproducing for line in piece.lines)
    versions = dict.fromkeys(line.removeprefix("Versions: ") for line in lines if line.startswith("Versions: "))
    software = f"Analyses used {'; or '.join(versions)}. The supplement gives the settings and command of each."
    software += f" It also has a checklist of the items of {guideline}." if guideline else ""
    return [*sections, section("Settings and software", [*([tried_sentence(tried)] if tried else []), software])]


def _in_prose(pieces: Sequence[Piece]) -> list[str]:
    return [" ".join(line for piece in pieces for line in piece.lines)] if pieces else []


def _words(blocks: Iterable[Block]) -> Iterator[str]:
    """The running text and the notes, but no cell or title: those are mostly the user's own words."""
    for block in unfolded(blocks):
        match block:
            case str(text) | Note(text) | Caution(text):
                yield text
            case Bullets(points):
                yield from points


def _steps(pin: Pin) -> list[Piece]:
    """Of preparing the table: printed lines, and the sentence that leads to them."""
    kinds = [piece.kind for piece in pin.participants]
    return list(pin.participants[: kinds.index("printed") + 1]) if "printed" in kinds else []


def _patients(pin: Pin, characteristics: Table | None = None) -> list[Piece]:
    """Sentences, the diagram, then Table 1 ahead of any other table."""
    pieces = [piece for piece in pin.participants[len(_steps(pin)) :] if piece.title != _IN_THE_DIAGRAM]
    if characteristics:
        pieces = [*pieces_of([characteristics]), *(piece for piece in pieces if not _is_table_one(piece))]
    return sorted(pieces, key=lambda piece: (bool(piece.title), piece.kind == "table", not _is_table_one(piece)))


def _is_table_one(piece: Piece) -> bool:
    return piece.title.startswith(table_one.TITLE)


def _describes(characteristics: Table, pin: Pin, fingerprint: str) -> bool:
    """Whether it is of the pin's data, and has as many patients in all."""
    totals = [piece.rows[0][1] for piece in pin.participants if _is_table_one(piece)]
    return pin.fingerprint == fingerprint and characteristics.rows.columns[1] in totals


def _results(draft: _Draft, pins: dict[str, Pin], fingerprint: str, characteristics: Table | None) -> list[Block]:
    first = next(iter(pins.values()))
    patients = draft.laid_out(_patients(first, characteristics))
    doubt = [] if first.fingerprint == fingerprint else [Caution(OUTDATED)]
    sections: list[Block] = [section("Patients", [*doubt, *_with_pointer(patients)] if patients else [])]
    described = _patients(first)
    for name, pin in pins.items():
        blocks: list[Block] = [] if pin.fingerprint == fingerprint else [Caution(OUTDATED)]
        own = [piece for piece in _patients(pin) if not any(_repeats(piece, each) for each in described)]
        if own:
            blocks += _with_pointer(["This analysis has its own patients or measurements.", *draft.laid_out(own)])
        described += own
        sentences = [line for piece in pin.answer if piece.kind == "sentence" for line in piece.lines]
        said = [piece.lines for piece in described]
        others = [piece for piece in pin.answer if piece.kind != "sentence" and piece.lines not in said]
        blocks += _with_pointer([" ".join(sentences), *draft.laid_out([*others, *pin.items])])
        draft.places["model"] += [f"Results, {name}"] if any(p.kind == "printed" for p in pin.items) else []
        sections.append(section(name, blocks))
    return sections


def _repeats(piece: Piece, earlier: Piece) -> bool:
    """A Table 1 that only lacks some of the measurements says nothing new."""
    return set(piece.rows) <= set(earlier.rows) if piece.rows else piece == earlier


def _with_pointer(blocks: list[Block]) -> list[Block]:
    """A journal wants every table and figure named in the text."""
    spans = []
    for kind in (Table, Figure):
        numbers = [block.title.partition(".")[0].split()[1] for block in blocks if isinstance(block, kind)]
        span = f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 2 else listing(numbers)
        spans += [f"{kind.__name__}{'s' * (len(numbers) > 1)} {span}"] if numbers else []
    pointer = f"See {listing(spans)}." if spans else ""
    if isinstance(blocks[0], str):
        return [f"{blocks[0]} {pointer}".strip(), *blocks[1:]]
    return [pointer, *blocks]


def _limits(draft: _Draft, pins: dict[str, Pin], tried: int) -> list[Block]:
    """Each stands under the first result that has it."""
    blocks: list[Block] = [tried_sentence(tried)] if tried > 1 else []
    said: list[str] = []
    for name, pin in pins.items():
        own = [line for piece in pin.limits for line in piece.lines if line not in said and _ABOUT_TRIALS not in line]
        blocks += [f"{name}{', besides' if said else ''}:", Bullets(own)] if own else []
        said += own
    draft.places["limits"].append("Limits")
    draft.places["size"] += ["Limits"] if any("Riley" in line for line in said) else []
    return blocks


def _supplement(draft: _Draft, pins: dict[str, Pin], trials: Sequence[Trial]) -> list[Block]:
    ledgers = dict.fromkeys(pin.ledger for pin in pins.values())
    sections: list[Block] = [section("Data ledger", (block_of(piece) for ledger in ledgers for piece in ledger))]
    draft.places["ledger"].append("Supplement, Data ledger")
    if trials:
        tried = Table("Settings tried", history_table(dict(enumerate(trials, 1))))
        sections.append(section("Settings tried", [draft.numbered(tried)]))
    draft.places["settings"].append("Supplement, Reproducing")
    for name, pin in pins.items():
        own = [piece for piece in pin.reproducing if not any("STARD and TRIPOD" in line for line in piece.lines)]
        model = [piece for piece in pin.methods if piece.kind == "printed"]  # the one that was validated
        sections.append(section(f"Reproducing: {name}", draft.laid_out([*model, *own])))
    return sections


def _distinct(titles: Iterable[str]) -> list[str]:
    """The same method may be pinned with several settings."""
    seen: Counter[str] = Counter()
    names = []
    for title in titles:
        seen[title] += 1
        names.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return names
