"""Model 1 to 2: every predictor is a score, a calibration and a cut."""

from medsel_core.storage.formats import Document


def give_every_predictor_a_calibration_and_a_cut(document: Document) -> None:
    predictor = document["model"]["predictor"]
    match document["model"]["method"]:
        case "cutoff":
            curve = predictor.pop("curve")
            link = {"shape": "asinh", "centre": curve["centre"], "scale": curve["scale"]}
            predictor["calibration"] = curve["calibration"] | {"link": link, "if_missing": curve["if_missing"]}
        case "rules":
            predictor["calibration"]["link"] = {"scale": predictor.pop("scale")}
            cutoff = 0.0 if predictor.pop("undecided_counts_as_ill") else 1.0
            predictor["cut"] = {"cutoff": cutoff, "zone": [0.0, 0.0], "is_whole": True}
        case "genetic":
            predictor["to_percent"] = predictor["calibration"]
            predictor["calibration"] = {"intercept": 0.0, "slope": 1.0, "link": {"shape": "logit", "scale": 100.0}}
        case "neurofuzzy":
            predictor["calibration"]["link"] = {"shape": "atanh"}
