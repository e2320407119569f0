"""Choose the few inputs that the network gets."""

from functools import partial

import numpy as np

from medsel_core.data.design import NUMBER, Design
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.methods.forced import forced_first
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.search.sequential import forward

_SHRINKAGE = 0.2


def choose_inputs(sample: Sample, most: int, penalty: float, clip: float, forced: list[int]) -> list[int]:
    """Forward selection with a linear discriminant, which is far quicker than a network for each candidate.

    Every number also stands as its own square, so that one which is bad at both extremes is found too.
    """
    design = Design.learn(sample, clip)
    numbers = np.flatnonzero(np.array(design.level) == NUMBER)
    source = [*range(len(sample.features)), *(design.feature[column] for column in numbers)]
    candidates = Sample(
        (*sample.features, *(Feature("square") for _ in numbers)),
        np.column_stack([sample.values, design.apply(sample.values)[:, numbers] ** 2]),
        sample.outcomes,
    )
    fitted = Discriminants(candidates, clip, _SHRINKAGE)
    if forced:
        fitted = Discriminants(candidates, clip, _SHRINKAGE, forced_first(forced, fitted.markers))
    criterion = partial(fitted.criterion, penalty=penalty * np.log(len(source)))
    chosen = forward(criterion, len(fitted.markers), 2 * most, len(forced))[-1].subset
    return list(dict.fromkeys(source[fitted.markers[i]] for i in chosen))[:most]
