"""Changes of unit."""

from medsel_core.arrays import Floats
from medsel_core.data.prepare.formulas.values import Unfit

_PREFIXES = {"k": 1e3, "": 1.0, "d": 0.1, "c": 0.01, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12}
# Each unit's measure, and its size in that measure's base unit.
_UNITS = {prefix + base: (base, size) for base in ("g", "m", "l", "mol") for prefix, size in _PREFIXES.items()}
_UNITS |= {"lb": ("g", 453.59237), "oz": ("g", 28.349523125), "in": ("m", 0.0254), "ft": ("m", 0.3048)}
_UNITS |= {"mmhg": ("pa", 133.322387415), "kpa": ("pa", 1e3), "cmh2o": ("pa", 98.0665)}
_UNITS |= {"min": ("h", 1 / 60), "h": ("h", 1.0), "days": ("h", 24.0), "weeks": ("h", 168.0)}
_UNITS |= {"months": ("h", 730.5), "years": ("h", 8766.0)}


def converted(numbers: Floats, old: str, new: str, molar_mass: float | None) -> Floats:
    spelt = [unit.casefold().replace("μ", "u").replace("°", "").replace(" ", "") for unit in (old, new)]
    if spelt == ["f", "c"]:
        return (numbers - 32) / 1.8
    if spelt == ["c", "f"]:
        return numbers * 1.8 + 32
    (old_measure, old_size), (new_measure, new_size) = (_measured(unit, molar_mass) for unit in spelt)
    if old_measure != new_measure:
        raise Unfit(
            f"{old} and {new} measure different things; between mass and moles add the molar mass, as in "
            'convert(glucose, "mg/dL", "mmol/L", 180.16).'
        )
    return numbers * (old_size / new_size)


def _measured(unit: str, molar_mass: float | None) -> tuple[list[str], float]:
    measures, size = [], 1.0
    for place, part in enumerate(unit.split("/")):
        if part not in _UNITS:
            raise Unfit(f"the unit “{part}” is not known; multiply by the factor instead.")
        measure, factor = _UNITS[part]
        if measure == "mol" and molar_mass:
            measure, factor = "g", factor * molar_mass
        measures.append(measure)
        size = size / factor if place else factor
    return measures, size
