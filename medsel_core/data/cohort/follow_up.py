"""Names of follow-up time and length of stay. These are known only after the outcome, and no value shows it."""

import re
import unicodedata

import numpy as np
import pandas as pd

FOLLOW_UP = "is named like follow-up time or length of stay, which is not known at the time of the decision"


def _plain(text: str) -> str:
    """In small letters, without accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(*alternatives: str) -> re.Pattern[str]:
    """Finds any of them as whole words; ~ stands for the rest of a word."""
    return re.compile(r"\b(?:" + _plain("|".join(alternatives)).replace("~", "[^ ]*") + r")\b")


_TIME = (
    "times?|duration|dur|length|period|zeit|dauer|temps|durée|délai|tiempo|duración|tempo|duração|durata|tijd|duur|czas"
    "|süre~|время|срок|длительность|продолжительность|час|термін|тривалість"
)
_UNIT = (
    "hours|hrs|days|nights|weeks?|wks|months|mos?|mths|years|yrs?|tagen?|wochen|monaten?|jahren?|jours|semaines|mois"
    "|días|semanas|meses|años|giorni|mesi|anni|dagen|maanden|dni|gün~|дни|дней|днів|сут|суток|мес|месяц~|місяц~"
)
_EVENT = (
    "events?|outcome|deaths?|dth|dead|died|alive|relapse|recur|recurrence|progression|metasta~|mets|discharge|readmi~"
    "|rehosp~|mace|observation|last (?:contact|seen|visit)|(?:disease|cancer) free|at risk|(?:on|in) study|tod|rezidiv"
    "|entlassung|ereignis|décès|rechute|récidive|muerte|recaída|evento|óbito|morte|decesso|recidiva|zgonu|смерт~"
    "|рецидив~|выписки|событи~"
)
_CARE = (
    "hosp~|inpatient|bed|icu|itu|[npms]icu|ccu|intensive care|ward|vent|ventilat(?:or|ion|ed)|krankenhaus|intensiv"
    "|hôpital|réanimation|uci|ospedal~|ziekenhuis|szpital~|госпитал~|госпітал~|стацион~|стаціон~|реанимац~|орит"
)
_ABBREVIATION = "os|[pdre]fs|dss|dmfs|[lb]rfs|[pd]fi|tt[edfp]|[shi]?los|iculos|f ?u|fup|fol"
_FILLER = "in|of|to|on|the|total|overall|post ?op~|en|de|di|em|[tdmyh]|day|month|year|status|event|ind"
_SHORT_EVENT = "obs|observed|person|rec|prog|fail|failure|cvd|chd|mi|mifc|ap|hyp|strk|stroke|study|trial|exit|end|cens"

_ALWAYS = _words(
    "follow(?:ed)? ?up~|lenfol|pyears|pyrs|t ?stop|surv|surviv(?:al~|ed)|censor~|stay|lengthofstay|[drsefp]time|d time",
    "~überleben~|~ueberleben~|~beobachtung~|nachsorge~|~verweil~|~aufenthalt~",
    "(?:liege|beatmungs|krankenhaus|intensiv)(?:dauer|zeit|tage|stunden)",
    "suivi|survie|séjour|seguimi?ento|superviv~|sobrevivência|sobrevida|estancia|estadía|internação|internamento",
    "sopravvivenza|degenza|overleving~|ligduur|opnameduur|obserwacji|przeżyci~|pobytu|takip|izlem|sağkalım",
    "yatış süre~|uppföljning~|överlevnad~|vårdtid|наблюдени~|выживаем~|койко~|пребывани~|спостереженн~|виживан~|ліжко~",
    "vwd|yatış gün~|opfølgning~|oppfølging~|liggetid|liggedøgn|seuranta~|sledování|követési|lama rawat",
    "(?:length|duration|days|nights) (?:of |in )?(?:admi~|unit)|admission (?:length|duration)|hosp len|hospitalizace",
    "(?:giorni|durata|días|tiempo|tempo) (?:d[aei]l? )?(?:ricovero|intern~|ingreso|ingresado)|νοσηλείας|hoitoaika",
    "(?:age|year) (?:at|of) (?:death|exit|event|last (?:contact|visit))|followed|last ?fu|permth|daoh|vfds?|ápolási",
    "t (?:event|death|relapse|last|end|cens|exit|obs)|tto(?:death|dead|event|relapse)",
    "~(?:재원일|재원기간|추적기간|생존기간)~",
    "~(?:随访|隨訪|生存|住院[天时日]|在院日数|入院期間|観察期間)~",
)
_A_TIME, _A_DURATION = _words(_TIME, _UNIT), _words(_TIME, _SHORT_EVENT)
_AN_ABBREVIATION, _AN_END = _words(_ABBREVIATION), _words(_EVENT, _CARE)
_TIME_WORDS = _words(_TIME, _UNIT, _FILLER, _SHORT_EVENT)
_QUALIFIERS = _words(_ABBREVIATION, _TIME, _UNIT, _FILLER, _CARE)
_A_BARE_END = re.compile("^(?:stop|end|exit|cens)$")
_UNTIL = _words(f"(?:{_TIME}|{_UNIT}) (?:to|until|till|bis|hasta|jusqu~|até|до)")
_THE_PAST = _words(
    "prior|prev|previous|past|history|pre|preop~|before|vorher~|antérieur~|previ[oa]|анамнез~",
    "last (?:year|months?|years)",
)
_AN_ENDING = (
    "events?|deaths?|dth|dead|died|alive|deceased|mortality|relapsed?|recur|recurrence|recurred|progression|progressed"
    "|readmi~|rehosp~|mace|tod|verstorben|rezidiv|décès|rechute|récidive|muerte|recaída|óbito|morte|decesso|recidiva"
    "|zgon|смерть|умер|рецидив"
)
_A_LATER_EVENT = _words(_AN_ENDING, "vital status", "^status$")
_ITS_QUALIFIERS = _words(
    _AN_ENDING, _ABBREVIATION, _UNIT, _FILLER, _CARE, "vital|any|all|cause|cv|cardi~|cancer|local|distant|or|by|at|flag"
)
_NO_DURATION = _words("time of day|time in bed|bed ?time|predicted|expected|hospitali[sz]ations|admissions|visits")
_AT_THE_START = _words(
    "age|since|ago|seit|depuis|desde|onset|door|birth|peak|positivity|walk~|run|rise|stand|complete|fall asleep",
    f"(?:to|until) (?:{_CARE}|admission|arrival|presentation|diagnosis|treatment|surgery|needle|balloon|antibiotics?)",
)
_STEM = _plain(f"{_ABBREVIATION}|{_EVENT}|{_CARE}|{_SHORT_EVENT}|surv").replace("~", "")
_GLUED = re.compile(rf"\b(?:({_STEM})(time|days|months|years|stay|dur)|(time|days|tt)(to|in)?({_STEM}|hospital))\b")
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_SHORT_TO = re.compile(rf"^(?:t|time|days)2(?={_STEM})", re.I)
_A_CLOSE = _words(_EVENT, "disch~|dc|dod|exit|fu|entlass~|sortie|alta|egreso|dimissione|ontslag|wypisu|выписк~")
_FEWEST_SPANS, _FEWEST_ROWS, _SAME = 5, 20, 0.99
_OFTEN = 0.25
LONGEST_FOLLOW_UP = 15 * 365  # a longer median is an age
_AFTER_CAPITALS = re.compile("(?<=[A-Z]{2})(?=time|days|months|years)")


def is_follow_up(column: pd.Series) -> bool:
    """By the words in its name. A time that is measured at the start, such as prothrombin time, has other words."""
    name = _in_words(str(column.name))
    if _THE_PAST.search(name) or _NO_DURATION.search(name):
        return False
    if _ALWAYS.search(name):
        return True
    if not pd.api.types.is_numeric_dtype(column) or re.search(r"5\W?fu", str(column.name), re.I):
        return False
    if _AN_ABBREVIATION.search(name) and _holds_only(_QUALIFIERS, name):  # beside other words, OS is the left eye
        return True
    if _A_BARE_END.search(name.strip()):  # a flag has few values, and a time starts near zero
        return column.nunique() > _FEWEST_ROWS and bool(0 <= column.min() < column.median() / 3)
    if not _A_TIME.search(name):
        return False
    if _AN_ABBREVIATION.match(name):
        return True
    if _AT_THE_START.search(name):
        return False
    if _AN_END.search(name) or _UNTIL.search(name):
        return True
    # A bare "years" or "weeks" may be an age, which unlike follow-up does not start near zero.
    return _holds_only(_TIME_WORDS, name) and bool(_A_DURATION.search(name) or column.min() < column.median() / 3)


def is_later_event(column: pd.Series) -> bool:
    """By a name such as relapse or death at 30 days. Any other word, such as prior or family, may place it earlier."""
    name = _in_words(str(column.name)).strip()
    return bool(_A_LATER_EVENT.search(name)) and _holds_only(_ITS_QUALIFIERS, name)


def closing_dates(frame: pd.DataFrame) -> list[str]:
    """The dates that are named like the end of a stay or of follow-up."""
    names = {name: _in_words(name) for name in frame.select_dtypes("datetime")}
    return [
        name
        for name, words in names.items()
        if (_A_CLOSE.search(words) or _ALWAYS.search(words)) and not _THE_PAST.search(words)
    ]


def spans_to_the_close(frame: pd.DataFrame) -> dict[str, str]:
    """Each number column that counts the time from some date to a closing one, under any name, with that date."""
    found: dict[str, str] = {}
    for end in closing_dates(frame):
        numbers = frame.select_dtypes("number")
        for _, start in frame.select_dtypes("datetime").items():
            days = (frame[end] - start) / pd.Timedelta(days=1)
            if days.nunique() < _FEWEST_SPANS or days.median() > LONGEST_FOLLOW_UP:
                continue
            compared = numbers.loc[:, numbers[days.notna()].count() >= _FEWEST_ROWS]
            with np.errstate(all="ignore"):
                likeness = compared.corrwith(days)
            found |= dict.fromkeys(likeness.index[likeness > _SAME], end)
    return found


def cut_short_by(times: pd.DataFrame, numbers: pd.DataFrame) -> dict[str, str]:
    """Each number column that is the time until something or else one of these `times`, with that one's name.

    It then equals that time in many rows, at many different values, which no measurement does by chance.
    """
    found: dict[str, str] = {}
    for end, time in times.select_dtypes("number").items():
        same = numbers.eq(time, axis=0)
        for name in numbers.columns[same.sum() > _OFTEN * numbers.count()]:
            if time[same[name]].nunique() > _FEWEST_ROWS:
                found.setdefault(name, str(end))
    return found


def _in_words(name: str) -> str:
    name = _SHORT_TO.sub("time to ", name)
    return _GLUED.sub(_parted, _plain(_WORD_BREAK.sub(" ", _AFTER_CAPITALS.sub(" ", name))))


def _parted(glued: re.Match[str]) -> str:
    return " ".join("time to" if word == "tt" else word for word in glued.groups() if word)


def _holds_only(words: re.Pattern[str], name: str) -> bool:
    return not words.sub("", name).strip()
