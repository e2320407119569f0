"""The network on standardised inputs: its output, its error and the gradient of that error.

A network is an array with a row for each rule: m centres, m widths and the rule's output z.
"""

import numpy as np

from medsel_core.arrays import Floats, for_kernel, kernel
from medsel_core.outcomes.yes_no import YesNo

_BLOCK = 512  # rows at a time, so that they stay in the first-level cache while a whole population is scored
_LANES = 16  # rows are padded to a multiple of this, which spares the vector loops their slow tails


def parts(network: Floats) -> tuple[Floats, Floats, Floats]:
    """Centres and widths, each rules by inputs, and the outputs."""
    inputs = network.shape[1] // 2
    return network[:, :inputs], network[:, inputs:-1], network[:, -1]


def squared_distances(centres: Floats, widths: Floats, x: Floats) -> Floats:
    """Rules by rows, for `x` as rows by inputs."""
    return np.array([(((x - c) / w) ** 2).sum(axis=1) for c, w in zip(centres, widths, strict=True)])


def shares(distances: Floats) -> Floats:
    """Each rule's share of the activation, from squared distances as rules by rows. As a softmax, it is never 0/0."""
    activation = np.exp(distances.min(axis=0) - distances)
    return activation / activation.sum(axis=0)


def output(network: Floats, x: Floats) -> Floats:
    """For rows by inputs."""
    centres, widths, z = parts(network)
    return z @ shares(squared_distances(centres, widths, x))


@kernel
def _errors(networks: Floats, blocks: Floats) -> Floats:
    """Every inner loop runs along the rows, in single precision and without a call, so that it is vectorised."""
    count, rules, inputs, rows = len(networks), networks.shape[1], networks.shape[2] // 2, blocks.shape[2]
    f = np.float32
    errors, distance = np.zeros(count), np.empty((rules, rows), np.float32)
    nearest, above, below = np.empty(rows, np.float32), np.empty(rows, np.float32), np.empty(rows, np.float32)
    for b in range(len(blocks)):
        for s in range(count):
            for n in range(rows):
                nearest[n], above[n], below[n] = np.inf, 0, 0
            for i in range(rules):
                for n in range(rows):
                    distance[i, n] = 0
                for j in range(inputs):
                    centre, per_width = f(networks[s, i, j]), f(1 / networks[s, i, inputs + j])
                    for n in range(rows):
                        gap = (blocks[b, j, n] - centre) * per_width
                        distance[i, n] += gap * gap
                for n in range(rows):
                    nearest[n] = min(nearest[n], distance[i, n])
            for i in range(rules):
                z = f(networks[s, i, 2 * inputs])
                for n in range(rows):
                    # exp(16 t) as the 16th power of a short series, which is right to about 1e-5.
                    t = max((nearest[n] - distance[i, n]) * f(1 / 16), f(-1))
                    a = f(1) + t * (f(1) + t * (f(1 / 2) + t * (f(1 / 6) + t * f(1 / 24))))
                    a *= a
                    a *= a
                    a *= a
                    a *= a
                    above[n] += a * z
                    below[n] += a
            for n in range(rows):
                miss = above[n] / below[n] - blocks[b, inputs, n]
                above[n] = blocks[b, inputs + 1, n] * miss * miss
            for n in range(0, rows, 4):
                errors[s] += (above[n] + above[n + 1]) + (above[n + 2] + above[n + 3])
    return errors


@kernel
def _error_and_gradient(network: Floats, x: Floats, targets: Floats, weights: Floats) -> tuple[float, Floats]:
    rules, inputs = len(network), x.shape[1]
    error, gradient = 0.0, np.zeros(network.shape)
    per_width, gap, activation = np.empty((rules, inputs)), np.empty((rules, inputs)), np.empty(rules)
    for i in range(rules):
        for j in range(inputs):
            per_width[i, j] = 1 / network[i, inputs + j]
    for n in range(len(x)):
        nearest, above, below = np.inf, 0.0, 0.0
        for i in range(rules):
            distance = 0.0
            for j in range(inputs):
                gap[i, j] = (x[n, j] - network[i, j]) * per_width[i, j]
                distance += gap[i, j] * gap[i, j]
            activation[i], nearest = distance, min(nearest, distance)
        for i in range(rules):
            activation[i] = np.exp(nearest - activation[i])
            above += activation[i] * network[i, 2 * inputs]
            below += activation[i]
        y = above / below
        error += weights[n] * (y - targets[n]) ** 2
        for i in range(rules):
            by_output = 2 * weights[n] * (y - targets[n]) * activation[i] / below
            gradient[i, 2 * inputs] += by_output
            pull = 2 * by_output * (network[i, 2 * inputs] - y)
            for j in range(inputs):
                by_centre = pull * gap[i, j] * per_width[i, j]
                gradient[i, j] += by_centre
                gradient[i, inputs + j] += by_centre * gap[i, j]
    return error, gradient


class SquaredError:
    """The mean squared error of networks against targets of +1 and -1, with each patient weighing the same."""

    def __init__(self, x: Floats, outcomes: YesNo) -> None:
        self.x, self._targets = for_kernel(x), np.where(outcomes.ill, 1.0, -1.0)
        self._weights = outcomes.weights / outcomes.patients
        blocks = -(-len(x) // _BLOCK)
        padded = np.zeros((-(-len(x) // (blocks * _LANES)) * blocks * _LANES, x.shape[1] + 2), np.float32)
        padded[: len(x)] = np.column_stack([x, self._targets, self._weights])  # the padding weighs nothing
        self._blocks = for_kernel(padded.reshape(blocks, -1, padded.shape[1]).transpose(0, 2, 1), np.float32)

    def __call__(self, networks: Floats) -> Floats:
        return _errors(for_kernel(networks), self._blocks)

    def with_gradient(self, network: Floats) -> tuple[float, Floats]:
        return _error_and_gradient(for_kernel(network), self.x, self._targets, self._weights)
