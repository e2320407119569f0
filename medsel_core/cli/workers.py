"""Send folds, seeds and permutations to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from medsel_core.errors import InputError


@contextmanager
def workers(scheduler: str | None) -> Iterator[None]:
    """Within this thread, joblib uses the cluster; with no `scheduler`, it stays on this machine."""
    if scheduler is None:
        yield
        return
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask; in the folder of medsel, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10)
    except OSError, ValueError:
        raise InputError(f"No Dask scheduler answers at {scheduler}; check the address, and that it runs.") from None
    with client:
        if not client.nthreads():
            raise InputError(f"The scheduler at {scheduler} has no workers; start some with `dask worker`.")
        with parallel_config(backend="dask"):
            yield
