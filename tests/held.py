"""The `medsel` command for a shared server under test, which behaves alike however fast or large the machine is.

Folds and a genetic search last until Stop, one job runs at a time, and `/later` lets hours pass.
"""

import time

from starlette.responses import PlainTextResponse
from starlette.routing import Route

from medsel_core import cli, progress
from medsel_core.methods.geneticnet import GeneticNetClassifier
from medsel_core.ui.routes import ROUTES
from medsel_core.ui.server.turns import turns
from medsel_core.ui.state import workspace
from medsel_core.validation import crossvalidation


def held(work):
    def work_then_wait(*arguments):
        value = work(*arguments)
        monitor = progress._current.get()  # the warm-up has none
        while monitor and not progress.stop_requested():
            monitor.stop.wait(0.02)
        return value

    return work_then_wait


def later(request):
    workspace.forget_idle(time.monotonic() + 3600 * float(request.query_params["hours"]))
    return PlainTextResponse("")


if __name__ == "__main__":
    crossvalidation._fit_fold = held(crossvalidation._fit_fold)
    GeneticNetClassifier._report = held(GeneticNetClassifier._report)
    turns._seats = 1
    ROUTES.append(Route("/later", later))
    cli.main()
