"""What a new file's codes and words are taken to mean, going by a model's dictionary, until the user says otherwise."""

import re
from collections.abc import Callable, Mapping, Set

from medsel_core.arrays import Ints
from medsel_core.data.cells.words import NO_RESULT, TICK, folded
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.levels import YES_NO, spellings
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.findings import Wording
from medsel_core.data.overrides import AS_MISSING, SAME_CODES
from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing, plural

_TRUTHS = {word: "1" if answer == "yes" else "0" for word, answer in YES_NO.items()} | {"1": "1", "0": "0"}
_MOST_QUOTED, _MOST_OFFERED = 5, 4
_ADVICE = "match each to one of its levels, or declare it missing."
UNKNOWN_LEVEL = Wording("unknown_level", f"The model does not know {{foreign}} in {{column}}; {_ADVICE}", "question")
CODES_IN_DOUBT = Wording(
    "codes_in_doubt",
    f"The model does not know {{foreign}} in {{column}}, so {{doubted}} may mean something else too; {_ADVICE}",
    "question",
)
_MEASURED = Wording(
    UNKNOWN_LEVEL.code,
    "{column} holds numbers, where the model has {levels}; work out those levels from the numbers with a formula.",
    "question",
)
_UNCLEAR = Wording(
    CODES_IN_DOUBT.code, f"The model cannot tell what is meant by {{doubted}} in {{column}}; {_ADVICE}", "question"
)
_READ = Wording("read_as", "{column}: read {readings}.")
_PRESUMED = Wording(
    "presumed_codes", "{column}: read {readings}, as in the training file; match them if they differ here.", "caution"
)


def is_code(level: str) -> bool:
    return bool(re.fullmatch(r"-?\d+([.,]0+)?", level))


def as_known(
    column: Column,
    found: Mapping[str, int],
    said: Mapping[str, str],
    labels: Mapping[str, str],
    rows_of: Callable[[set[str]], Ints],
) -> dict[str, str]:
    """Each of the file's words -> the model's level, or missing. `said` are the user's, and `labels` the file's."""
    assert column.known
    levels = column.known.levels
    chosen = {word: _known_level(level, column.known) for word, level in said.items()}
    kept = {word for word in found if chosen.get(word) != AS_MISSING}
    presumed, doubted = _presumed(column.known, labels, kept)
    doubted = set() if SAME_CODES in column.edits.real else doubted - chosen.keys()
    meant = {word: word for word in found} | {word: presumed[word] for word in kept & presumed.keys()} | chosen
    foreign = {word: found[word] for word, level in meant.items() if level not in (*levels, AS_MISSING)}
    settled = {word: level for word, level in meant.items() if word not in foreign and word not in doubted}
    column.describe(spellings=tuple(settled.items()))

    changed = {word: level for word, level in settled.items() if word != level}
    if changed:
        is_a_guess = any(level and is_code(word) and word not in chosen for word, level in changed.items())
        readings = [f"“{word}” as {level or 'missing'}" for word, level in sorted(changed.items())]
        column.report(_PRESUMED if is_a_guess else _READ, readings=readings)
    if foreign or doubted:
        _ask(column, foreign, sorted(doubted - foreign.keys()), rows_of({*foreign, *doubted}))
    return dict.fromkeys(found, AS_MISSING) | settled


def _known_level(wanted: str, known: Entry) -> str:
    level = spellings({wanted: 1}, known.levels)[wanted] if wanted else AS_MISSING
    if level not in (*known.levels, AS_MISSING):
        raise InputError(f"{known.name} has no level {wanted}; choose {listing(known.levels, last='or')}.")
    return level


def _ask(column: Column, foreign: Mapping[str, int], doubted: list[str], rows: Ints) -> None:
    levels, answers = column.entry.levels, []
    numbers = [word for word in foreign if re.fullmatch(r"-?\d+([.,]\d+)?", word)]
    if len(numbers) > len(levels) + _MOST_QUOTED:  # a measurement, where training had its bands
        column.report(_MEASURED, rows, levels=listing(f"“{level}”" for level in levels), values=[*foreign, *doubted])
        return
    if doubted:
        answers.append(column.answer("The other codes mean the same", "real", [SAME_CODES]))
    if len(foreign) == 1 and len(levels) <= _MOST_OFFERED and not doubted:
        (word,) = foreign
        answers += [column.answer(f"It means {level}", "meanings", {word: level}) for level in levels]
    if len(foreign) == len(levels) == 2 and not column.entry.spellings:  # both answers, in other words
        for meant in (levels, levels[::-1]):
            pairs = dict(zip(sorted(foreign), meant, strict=True))
            label = listing(f"{word} means {level}" for word, level in pairs.items())
            answers.append(column.answer(label, "meanings", pairs))
    if foreign:
        answers.append(column.answer("Treat as missing", "meanings", dict.fromkeys(foreign, AS_MISSING)))
    wording = UNKNOWN_LEVEL if not doubted else CODES_IN_DOUBT if foreign else _UNCLEAR
    column.report(
        wording,
        rows,
        answers,
        foreign=listing((f"“{word}” ({plural(n, 'row')})" for word, n in sorted(foreign.items())), _MOST_QUOTED),
        doubted=listing((f"“{word}”" for word in doubted), _MOST_QUOTED),
        values=[*foreign, *doubted],
    )


def _presumed(entry: Entry, labels: Mapping[str, str], found: Set[str]) -> tuple[dict[str, str], set[str]]:
    """Meanings, and the words among them that are in doubt: one foreign code may mean that the others have shifted."""
    known, taught = set(entry.levels), dict(entry.spellings)
    spelt = spellings(dict.fromkeys(filter(None, taught.values()), 1), entry.levels)
    declared = {folded(text) for code in entry.missing for text in (code, taught.get(code, code))}
    declared |= {folded(text) for text, level in taught.items() if not level or folded(level) in declared}
    taught = {text: spelt[level] for text, level in taught.items() if folded(text) not in declared}
    coded = {code: level for code, level in taught.items() if is_code(code)}
    level_of = {level: level for level in known - set(coded.values())} | coded

    own = {label: code for code, label in labels.items() if label in found}
    written = {own.get(word, _whole(word)) for word in found}
    named = _named(entry, taught, labels, found - known)
    gaps = {word for word in found - known - named.keys() if folded(_whole(word)) in declared or _is_gap(word, entry)}
    gaps = {word for word in gaps if word in own or not _may_be_shifted(_whole(word), level_of.keys(), written)}
    meanings = named | dict.fromkeys(gaps, AS_MISSING)
    rest = found - gaps
    codes = {word for word in rest - own.keys() if is_code(word)}
    if own:
        meant = {own[label]: named.get(label, _TRUTHS.get(folded(label))) for label in rest & own.keys()}
        is_sound = codes <= known and not _labels_disagree(meant, known, written)
        return meanings, set() if is_sound else codes & known

    fitting = {code: level_of[_whole(code)] for code in codes if _whole(code) in level_of}
    shown = {*known, *coded.values()}
    are_labels = codes <= shown
    has_label_words = any(level != level_of.get(level) for level in (rest - codes) & shown)
    are_codes = len(fitting) == len(codes) and not (has_label_words and are_labels)
    if are_labels and not are_codes:
        return meanings, set()
    if are_labels:  # "1" can be both a code and a label
        return meanings | fitting, {code for code, level in fitting.items() if level != code}
    return meanings | fitting, set() if are_codes else {*fitting, *(codes & known)}


def _whole(word: str) -> str:
    return re.sub(r"[.,]0+$", "", word) if is_code(word) else word


def _is_gap(word: str, entry: Entry) -> bool:
    """Among codes and in a scale, "not done" is a gap as it was in training. A tick may be an answer."""
    return (entry.has_codes or entry.ordered) and bool(NO_RESULT.fullmatch(word)) and not TICK.fullmatch(word)


def _named(entry: Entry, taught: Mapping[str, str], labels: Mapping[str, str], words: Set[str]) -> dict[str, str]:
    """The words that training explained; and Yes, True and Y as the model's yes, or its 1. A bare 1 says nothing."""
    known = set(entry.levels)
    meanings = {folded(text): level for text, level in taught.items() if not is_code(text)}
    answers = {_TRUTHS.get(folded(level)): level for level in known}
    has_other_words = any(
        level in known and answers.get(_TRUTHS.get(text)) != level for text, level in meanings.items()
    )
    # A file that labels its 0 as yes may share that habit with the training file.
    is_reversed = "0" in known and _TRUTHS.get(folded(labels.get("0", ""))) == "1"
    if len(known) == 2 and set(answers) == {"0", "1"} and not (has_other_words or is_reversed):
        meanings = {word: answers[_TRUTHS[word]] for word in YES_NO} | meanings
    return {word: meanings[folded(word)] for word in words if folded(word) in meanings}


def _labels_disagree(meant: Mapping[str, str | None], known: Set[str], written: Set[str]) -> bool:
    """Whether a labelled code means another of the model's codes, or stands where a shift would put one."""
    return any(
        meaning != code if meaning in known else code not in known and _may_be_shifted(code, known, written)
        for code, meaning in meant.items()
    )


def _may_be_shifted(gap: str, codes: Set[str], found: Set[str]) -> bool:
    """Where 0 and 1 were answers and 2 was missing, a file of 1 and 2 may hold no gap at all."""
    return is_code(gap) and not codes <= found and any(as_text(float(gap) + step) in codes for step in (-1, 1))
