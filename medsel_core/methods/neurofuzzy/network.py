"""The network on standardised inputs: its output, its error and the gradient of that error.

A network is an array with a row for each rule: m centres, m widths and the rule's output z.
"""

from math import ceil

import numpy as np

from medsel_core.arrays import Floats, for_kernel, kernel, vectorised
from medsel_core.outcomes.yes_no import YesNo

_BLOCK = 640  # rows at a time, so that they stay in the first-level cache while a whole population is scored
_AT_ONCE = 4  # inputs, in one pass over the rows
_LANES = 64  # rows are padded to a multiple of this, which spares the vector loops their slow tails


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


@vectorised
def _block_error(lines: Floats, outputs: Floats, block: Floats, distance: Floats, work: Floats) -> np.float32:
    """Every inner loop runs along the rows, in single precision and without a call, so that it is vectorised.

    `lines` holds, for each rule, the slopes and the intercepts that turn inputs into gaps from its centres.
    A block holds its inputs, filled up to a multiple of four with zeros, then the targets and the weights.
    """
    (rules, rows), f = distance.shape, np.float32
    for i in range(rules):
        for j in range(0, lines.shape[2], _AT_ONCE):
            a, b, c, d = lines[i, 0, j], lines[i, 0, j + 1], lines[i, 0, j + 2], lines[i, 0, j + 3]
            ca, cb, cc, cd = lines[i, 1, j], lines[i, 1, j + 1], lines[i, 1, j + 2], lines[i, 1, j + 3]
            for n in range(rows):
                ga, gb = a * block[j, n] + ca, b * block[j + 1, n] + cb
                gc, gd = c * block[j + 2, n] + cc, d * block[j + 3, n] + cd
                distance[i, n] = f(j > 0) * distance[i, n] + ga * ga + gb * gb + gc * gc + gd * gd
        for n in range(rows):
            work[0, n] = min(work[0, n], distance[i, n]) if i else distance[i, n]
    for i in range(rules):
        z, earlier = f(outputs[i]), f(i > 0)
        for n in range(rows):
            # exp(16 t) as the 16th power of a short series, which is right to about 1e-5.
            t = max(work[0, n] - distance[i, n], f(-1))
            a = f(1) + t * (f(1) + t * (f(1 / 2) + t * (f(1 / 6) + t * f(1 / 24))))
            a *= a
            a *= a
            a *= a
            a *= a
            work[1, n] = earlier * work[1, n] + a * z
            work[2, n] = earlier * work[2, n] + a
    error = f(0)
    for n in range(rows):
        miss = work[1, n] / work[2, n] - block[-2, n]
        error += block[-1, n] * miss * miss
    return error


@kernel
def _errors(networks: Floats, blocks: Floats) -> Floats:
    count, rules, inputs, rows = len(networks), networks.shape[1], networks.shape[2] // 2, blocks.shape[2]
    errors, lines = np.zeros(count), np.zeros((count, rules, 2, blocks.shape[1] - 2), np.float32)
    for s in range(count):
        for i in range(rules):
            for j in range(inputs):
                slope = 0.25 / networks[s, i, inputs + j]  # so that a distance comes out as its 16th
                lines[s, i, 0, j], lines[s, i, 1, j] = slope, -slope * networks[s, i, j]
    distance, work = np.zeros((rules, rows), np.float32), np.zeros((3, rows), np.float32)
    for b in range(len(blocks)):
        for s in range(count):
            errors[s] += _block_error(lines[s], networks[s, :, -1], blocks[b], distance, work)
    return errors


class SquaredError:
    """The mean squared error of networks against targets of +1 and -1, with each patient weighing the same."""

    def __init__(self, x: Floats, outcomes: YesNo) -> None:
        self.x, self._targets = x, np.where(outcomes.ill, 1.0, -1.0)
        self._weights = outcomes.weights / outcomes.patients
        self._powers = np.vstack([np.ones(len(x)), x.T, x.T**2])  # a squared distance is a weighted sum of these
        (rows, inputs), blocks = x.shape, ceil(len(x) / _BLOCK)
        padded = np.zeros((inputs + -inputs % _AT_ONCE + 2, rows + -rows % (blocks * _LANES)), np.float32)
        padded[:inputs, :rows], padded[-2:, :rows] = x.T, (self._targets, self._weights)  # the padding weighs nothing
        self._blocks = for_kernel(padded.reshape(len(padded), blocks, -1).swapaxes(0, 1), np.float32)

    def __call__(self, networks: Floats) -> Floats:
        return _errors(for_kernel(networks), self._blocks)

    def with_gradient(self, network: Floats) -> tuple[float, Floats]:
        centres, widths, z = parts(network)
        tightness = widths**-2
        constant = (tightness * centres**2).sum(axis=1, keepdims=True)
        share = shares(np.hstack([constant, -2 * tightness * centres, tightness]) @ self._powers)
        y = z @ share
        weighted_miss = self._weights * (y - self._targets)
        by_output = share * (2 * weighted_miss)
        moments = (by_output * (z[:, None] - y)) @ self._powers.T
        total, (first, second) = moments[:, :1], np.hsplit(moments[:, 1:], 2)
        by_centre = 2 * tightness * (first - centres * total)
        by_width = 2 * tightness / widths * (second - 2 * centres * first + centres**2 * total)
        return weighted_miss @ (y - self._targets), np.column_stack([by_centre, by_width, by_output.sum(axis=1)])

    def straight_score(self) -> Floats:
        """Each input counted by its own link to the outcome. A network should do at least as well."""
        return self.x @ ((self._weights * self._targets) @ self.x)
