"""The `medsel` command, with folds and a genetic search that last until Stop, however fast the machine is."""

from medsel_core import cli, progress
from medsel_core.methods.geneticnet import GeneticNetClassifier
from medsel_core.validation import crossvalidation


def held(work):
    def work_then_wait(*arguments):
        value = work(*arguments)
        if monitor := progress._current.get():  # the warm-up has none
            monitor.stop.wait()
        return value

    return work_then_wait


if __name__ == "__main__":
    crossvalidation._fit_fold = held(crossvalidation._fit_fold)
    GeneticNetClassifier._report = held(GeneticNetClassifier._report)
    cli.main()
