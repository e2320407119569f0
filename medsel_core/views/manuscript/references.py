"""The works that a Methods paragraph can name, each under the word by which it does."""

_WORKS = {
    "Aalen": "Aalen OO, Johansen S. Scand J Stat 1978;5:141-150.",
    "STARD": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015. BMJ 2015;351:h5527.",
    "Budnyk": "Budnyk and colleagues. Knowledge-Dialogue-Solution XII, 2006.",
    "TRIPOD": "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement. BMJ 2024;385:e078378.",
    "Cox": "Cox DR. J R Stat Soc B 1972;34:187-220.",
    "DeLong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Biometrics 1988;44:837-845.",
    "Efron": "Efron B. J Am Stat Assoc 1977;72:557-565.",
    "Firth": "Firth D. Biometrika 1993;80:27-38.",
    "Holm": "Holm S. Scand J Stat 1979;6:65-70.",
    "Kaplan": "Kaplan EL, Meier P. J Am Stat Assoc 1958;53:457-481.",
    "Kutikova": "Kutikova and colleagues. CEUR Workshop Proceedings 2016;1638:902-908.",
    "Nadeau": "Nadeau C, Bengio Y. Machine Learning 2003;52:239-281.",
    "Ningler": "Ningler and colleagues. Artif Intell Med 2009.",
    "Ovreiu": "Ovreiu M, Simon D. Proceedings of GECCO 2010.",
    "Riley": "Riley RD, Ensor J, Snell KIE, et al. BMJ 2020;368:m441.",
    "Schoenfeld": "Schoenfeld D. Biometrika 1982;69:239-241.",
    "Vasyaeva": "Vasyaeva, Ivanov and Sokov. Donetsk National Technical University, 2011.",
    "Vickers": "Vickers AJ, Elkin EB. Med Decis Making 2006;26:565-574.",
    "Wilson": "Wilson EB. J Am Stat Assoc 1927;22:209-212.",
}


def cited_in(text: str) -> list[str]:
    return [work for word, work in _WORKS.items() if word in text]
