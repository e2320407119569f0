"""The works that a Methods paragraph can name, each under the words by which it does."""

import re

_WORKS = {
    "Aalen": "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains based on censored "
    "observations. Scand J Stat 1978;5:141-150.",
    "STARD": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting "
    "diagnostic accuracy studies. BMJ 2015;351:h5527.",
    "Brant": "Brant R. Assessing proportionality in the proportional odds model for ordinal logistic regression. "
    "Biometrics 1990;46:1171-1178.",
    "Budnyk": "Budnyk and colleagues. [Title to be added.] Knowledge-Dialogue-Solution XII, 2006.",
    "TRIPOD": "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical "
    "prediction models that use regression or machine learning methods. BMJ 2024;385:e078378.",
    "Cox (model|regression)": "Cox DR. Regression models and life-tables. J R Stat Soc B 1972;34:187-220.",
    "Debray": "Debray TPA, Damen JAAG, Snell KIE, et al. A guide to systematic review and meta-analysis of prediction "
    "model performance. BMJ 2017;356:i6460.",
    "DeLong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837-845.",
    "Efron": "Efron B. The efficiency of Cox's likelihood function for censored data. J Am Stat Assoc 1977;72:557-565.",
    "Firth": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27-38.",
    "Harrell": "Harrell FE, Califf RM, Pryor DB, et al. Evaluating the yield of medical tests. JAMA "
    "1982;247:2543-2546.",
    "Hartung": "Hartung J, Knapp G. On tests of the overall treatment effect in meta-analysis with normally "
    "distributed responses. Stat Med 2001;20:1771-1782.",
    "Holm's": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65-70.",
    "Kaplan": "Kaplan EL, Meier P. Nonparametric estimation from incomplete observations. J Am Stat Assoc "
    "1958;53:457-481.",
    "Kutikova": "Kutikova and colleagues. [Title to be added.] CEUR Workshop Proceedings 2016;1638:902-908. "
    "doi:10.18287/1613-0073-2016-1638-902-908",
    "Nadeau": "Nadeau C, Bengio Y. Inference for the generalization error. Mach Learn 2003;52:239-281.",
    "Ningler": "Ningler, Stockmanns, Schneider, Kochs and Kochs. [Title to be added.] Artif Intell Med 2009. "
    "doi:10.1016/j.artmed.2009.07.004",
    "Ovreiu": "Ovreiu M, Simon D. [Title to be added.] Proceedings of GECCO 2010.",
    "Paule": "Paule RC, Mandel J. Consensus values and weighting factors. J Res Natl Bur Stand 1982;87:377-385.",
    "Riley": "Riley RD, Ensor J, Snell KIE, et al. Calculating the sample size required for developing a clinical "
    "prediction model. BMJ 2020;368:m441.",
    "Rubin's": "Rubin DB. Multiple imputation for nonresponse in surveys. New York: Wiley, 1987.",
    "Schoenfeld": "Schoenfeld D. Partial residuals for the proportional hazards regression model. Biometrika "
    "1982;69:239-241.",
    "Vasyaeva": "Vasyaeva, Ivanov and Sokov. [Title to be added.] Donetsk National Technical University, 2011.",
    "Vickers": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. Med "
    "Decis Making 2006;26:565-574.",
    r"Wilson intervals|Wilson's\.": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc 1927;22:209-212.",
    "Yang and": "Yang D, Dalton JE. A unified approach to measuring the effect size between two groups using SAS. SAS "
    "Global Forum 2012, paper 335-2012.",
    "Youden": "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32-35.",
}


def cited_in(text: str) -> list[str]:
    return [work for words, work in _WORKS.items() if re.search(rf"\b(?:{words})", text)]
