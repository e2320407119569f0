"""Train a network with one tanh layer and a logistic output, thousands of times a second.

Inputs are float32, columns by rows, and the last column holds ones. With h units and d such columns, the parameters
are one vector: h x d weights into the units, h weights out of them, and the output's bias.
Rows come in batches, along a first axis, and each step of training takes the next batch.
"""

import numpy as np

from medsel_core.arrays import Bools, Floats, kernel, vectorised

F = np.float32
LANES = 16  # rows are quickest in multiples of this
_STEP, _MOMENTUM = 0.15, 0.7
Rows = tuple[Floats, Floats, Floats]  # inputs, outcomes, and shares that sum to 1 in a mean batch


@vectorised
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, right to 1e-4. A call to libm would keep the loops from vectorising."""
    x = min(max(x, F(-4.97)), F(4.97))
    s = x * x
    above = F(135135) + s * (F(17325) + s * (F(378) + s))
    return x * above / (F(135135) + s * (F(62370) + s * (F(3150) + s * F(28))))


@vectorised
def _four(first: int, columns: int) -> tuple[int, int, int, int]:
    """One pass over the rows serves four columns, which is quicker. The last column fills up a pass."""
    last = columns - 1
    return first, min(first + 1, last), min(first + 2, last), min(first + 3, last)


@vectorised
def _forward(parameters: Floats, inputs: Floats, ill: Floats, units: Floats, residual: Floats) -> None:
    """Fill in each unit's activation, and each row's risk less its outcome."""
    (hidden, rows), columns = units.shape, len(inputs)
    bias = parameters[-1]
    for i in range(rows):
        residual[i] = bias
    for u in range(hidden):
        for i in range(rows):
            units[u, i] = 0
        for first in range(0, columns, 4):
            a, b, c, d = _four(first, columns)
            at = u * columns
            wa, wb = parameters[at + a], parameters[at + b] * (b > a)
            wc, wd = parameters[at + c] * (c > b), parameters[at + d] * (d > c)
            for i in range(rows):
                units[u, i] += wa * inputs[a, i] + wb * inputs[b, i] + wc * inputs[c, i] + wd * inputs[d, i]
        weight = parameters[hidden * columns + u]
        for i in range(rows):
            units[u, i] = _tanh(units[u, i])
            residual[i] += weight * units[u, i]
    for i in range(rows):
        residual[i] = F(0.5) + F(0.5) * _tanh(F(0.5) * residual[i]) - ill[i]


@vectorised
def backpropagate(
    parameters: Floats, inputs: Floats, ill: Floats, shares: Floats, decay: float, work: Floats, gradient: Floats
) -> None:
    """The gradient of the mean cross-entropy plus decay/2 x the squared weights. `work` is h + 1 by rows."""
    units, residual = work[:-1], work[-1]
    (hidden, rows), columns = units.shape, len(inputs)
    _forward(parameters, inputs, ill, units, residual)
    total = F(0)
    for i in range(rows):
        residual[i] *= shares[i]
        total += residual[i]
    gradient[-1] = total
    for u in range(hidden):
        total, weight = F(0), parameters[hidden * columns + u]
        for i in range(rows):
            total += residual[i] * units[u, i]
            units[u, i] = residual[i] * weight * (F(1) - units[u, i] * units[u, i])
        gradient[hidden * columns + u] = total + decay * weight
        for first in range(0, columns, 4):
            a, b, c, d = _four(first, columns)
            ga = gb = gc = gd = F(0)
            for i in range(rows):
                ga += units[u, i] * inputs[a, i]
                gb += units[u, i] * inputs[b, i]
                gc += units[u, i] * inputs[c, i]
                gd += units[u, i] * inputs[d, i]
            at = u * columns
            gradient[at + a], gradient[at + b], gradient[at + c], gradient[at + d] = ga, gb, gc, gd
        for k in range(u * columns, (u + 1) * columns - 1):
            gradient[k] += decay * parameters[k]


@vectorised
def _adam(
    parameters: Floats, inputs: Floats, ill: Floats, shares: Floats, hidden: int, decay: float, epochs: int
) -> None:
    """Adam over all past gradients, with a step that falls to nothing so that the last epochs settle."""
    work, state = np.empty((hidden + 1, ill.shape[1]), F), np.zeros((3, len(parameters)), F)
    gradient, mean, square = state[0], state[1], state[2]
    for epoch in range(epochs):
        batch = epoch % len(inputs)
        backpropagate(parameters, inputs[batch], ill[batch], shares[batch], decay, work, gradient)
        step = F(_STEP * min(1.0, 2 - 2 * epoch / epochs))
        newest = F(1 / (epoch + 1))
        for k in range(len(parameters)):
            mean[k] += F(1 - _MOMENTUM) * (gradient[k] - mean[k])
            square[k] += newest * (gradient[k] * gradient[k] - square[k])
            parameters[k] -= step * mean[k] / (np.sqrt(square[k]) + F(1e-6))


@vectorised
def _train(inputs: Floats, ill: Floats, shares: Floats, start: Floats, decay: float, epochs: int) -> Floats:
    """`start` holds a row of first weights for each column, then one for the output."""
    columns, hidden = inputs.shape[1], start.shape[1]
    parameters = np.zeros(hidden * (columns + 1) + 1, F)
    for u in range(hidden):
        for c in range(columns - 1):
            parameters[u * columns + c] = start[c, u] / np.sqrt(columns)
        parameters[(u + 1) * columns - 1] = start[columns - 1, u]
        parameters[hidden * columns + u] = start[columns, u] / np.sqrt(hidden)
    _adam(parameters, inputs, ill, shares, hidden, decay, epochs)
    return parameters


@kernel
def train(inputs: Floats, ill: Floats, shares: Floats, start: Floats, decay: float, epochs: int) -> Floats:
    return _train(inputs, ill, shares, start, decay, epochs)


@kernel
def _gather(batches: Floats, kept: Bools) -> Floats:
    gathered, filled = np.empty((len(batches), kept.sum(), batches.shape[2]), F), 0
    for c in range(len(kept)):
        if kept[c]:
            for batch in range(len(batches)):
                source, target = batches[batch, c], gathered[batch, filled]
                for i in range(len(source)):
                    target[i] = source[i]
            filled += 1
    return gathered


@kernel
def squared_errors(kept: Bools, learning: Rows, judged: Rows, start: Floats, decay: float, epochs: int) -> Floats:
    """For each row of `kept`, which flags rows of `start`: train a network on those columns, and judge it."""
    inputs, ill, shares = judged
    batches, rows = ill.shape
    errors, units, residual = np.zeros(len(kept)), np.empty((start.shape[1], rows), F), np.empty(rows, F)
    for n in range(len(kept)):
        columns, first = kept[n, :-1], _gather(start[None], kept[n])[0]
        parameters = _train(_gather(learning[0], columns), learning[1], learning[2], first, decay, epochs)
        own = _gather(inputs, columns)
        for batch in range(batches):
            _forward(parameters, own[batch], ill[batch], units, residual)
            total = 0.0
            for i in range(rows):
                total += shares[batch, i] * residual[i] * residual[i]
            errors[n] += total / batches
    return errors
