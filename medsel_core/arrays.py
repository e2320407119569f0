"""Array types, and the one way in which hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from medsel_core.errors import InputError

# NumPy's stubs mistype weighted counts, so the first two name the intent only.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[np.bool_]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a serial loop that frees the GIL: numba's own threads can abort a threaded server."""
    from numba import njit

    compiled = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # a read-only install with no home has nowhere to keep it, and compiles at each start
        compiled.enable_caching()
    return cast(Function, compiled)


def vectorised[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a kernel whose sums over rows run in vector registers, as they do only if they may be reordered.

    The compiler orders them differently in each copy that it makes, and which copy runs depends on the cache.
    Inlining leaves each kernel only its own.
    """
    from numba.extending import register_jitable

    compiled = register_jitable(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy", forceinline=True)
    return cast(Function, compiled(function))


def for_kernel(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Contiguous and writable, since numba compiles a second copy for any other array."""
    return np.require(values, dtype, ["C", "W"])


def spread(values: Floats) -> float:
    """The standard deviation, also of numbers whose squares are out of range."""
    unit = np.ldexp(0.5, np.frexp(np.abs(values).max())[1])  # a power of two, which loses no digit
    return float(unit * (values / unit).std())


def check_squarable(name: str, values: Floats) -> None:
    """For an analysis that gives variances in a measurement's own units."""
    size = np.fmax.reduce(np.abs(values), axis=None, initial=0)
    if size and not 1e-100 < size < 1e100:
        raise InputError(f"{name} reaches {size:.0e}, at which its variance cannot be computed; give it another unit.")


def ascending(values: Floats) -> Ints:
    """The order along the last axis, with gaps last. One NaN would make NumPy sort several times more slowly."""
    return np.fmin(values, np.inf).argsort()
