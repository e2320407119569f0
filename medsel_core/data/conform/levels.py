"""Categories: one spelling for each level, and the order of usual answers."""

import re
from collections.abc import Collection, Sequence

from medsel_core.data.cells.words import folded, tidy

# Each scale runs from low to high; "|" joins words of one rank.
_SCALES = [
    {word: rank for rank, words in enumerate(scale.split(",")) for word in words.split("|")}
    for scale in (
        "none|no|absent|normal,minimal|trace|trivial,slight|mild,moderate,marked|severe,very severe|critical|extreme",
        "none,very low,low,medium|mid|moderate|intermediate|normal|average,high,very high",
        "strongly disagree,disagree,somewhat disagree,neutral|undecided|neither agree nor disagree,somewhat "
        "agree,agree,strongly agree",
        "very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
        "never,rarely|seldom,occasionally,sometimes,often|frequently,usually|very often,always",
        "never,yearly,monthly,weekly,daily",
        "not at all,a little|slightly,somewhat|moderately,quite a bit,very much|extremely",
        "very poor,poor,fair,good,very good,excellent",
        "much worse,worse,unchanged|same|no change,better|improved,much better|much improved",
        "never,former|ex,current",
        "underweight,normal,overweight,obese",
        "small,medium,large",
        "-|0|neg|negative|nil,trace|±|+/-,+|1+,++|2+,+++|3+,++++|4+",
        "0,i,ia,ib,ic,ii,iia,iib,iic,iii,iiia,iiib,iiic,iv,iva,ivb,v,vi",
    )
]
_QUALIFIER = re.compile(r"^(stage|grade|class|nyha|asa) | (risk|pain|smoker)$")
_NUMBERED = re.compile(r"(<=?|≤|under |>=?|≥|over )? ?(\d+(?:\.\d+)?)(?![\d/:])")
_SHORT_FORMS = ({"y": "yes", "n": "no"}, {"m": "male", "f": "female"}, {"pos": "positive", "neg": "negative"})
_GENOTYPE = re.compile(r"([a-z])\1")


def spellings(counts: dict[str, int], known: Collection[str] = ()) -> dict[str, str]:
    """Each text's level: a `known` spelling of it if there is one, else the commonest."""
    texts = [*known, *sorted(counts, key=lambda text: -counts[text])]
    keys = {text: re.sub(r"^(-?\d+)\.0+$", r"\1", folded(tidy(text))) for text in texts}
    present = set(keys.values())
    for forms in _SHORT_FORMS:
        if present <= {*forms, *forms.values(), "unknown", "other"}:
            keys = {text: forms[key] if forms.get(key) in present else key for text, key in keys.items()}
    if any(_GENOTYPE.fullmatch(key) and text.istitle() and key.upper() in keys for text, key in keys.items()):
        return {text: text for text in counts}  # AA, Aa and aa differ
    chosen: dict[str, str] = {}
    for text in texts:
        chosen.setdefault(keys[text], text)
    return {text: text if text in known else chosen[keys[text]] for text in counts}


def usual_order(levels: Sequence[str]) -> list[str] | None:
    """Lowest first, if there are three or more and all belong to one scale, or are numbered bands."""
    if len(levels) < 3:
        return None
    words = {level: _QUALIFIER.sub("", folded(level).replace("_", " ")) for level in levels}
    for scale in _SCALES:
        if len({scale.get(word) for word in words.values()} - {None}) == len(levels):
            return sorted(levels, key=lambda level: scale[words[level]])
    ranks = {}
    for level, word in words.items():
        if not (start := _NUMBERED.match(word)):
            return None
        ranks[level] = float(start[2]), 0 if not start[1] else -1 if start[1][0] in "<≤u" else 1, word
    are_bare_codes = all(re.fullmatch(r"[\d., ]+", level) for level in levels) and not any(
        map(_QUALIFIER.match, levels)
    )
    return None if are_bare_codes else sorted(levels, key=lambda level: ranks[level])
