"""`medsel sample-size`."""

from typing import Annotated

from typer import Option

from medsel_core.cli.options import Json


def sample_size(
    parameters: Annotated[int, Option(min=1, max=10**6, help="Candidates; a category counts its levels less one.")],
    prevalence: Annotated[float, Option(help="The share of patients with the outcome, such as 0.2.")],
    r2: Annotated[float | None, Option("--r2", help="The Cox-Snell R² expected; a cautious one by default.")] = None,
    as_json: Json = False,
) -> None:
    """Plan a study: how many patients a prediction model needs."""
    from medsel_core.cli import output
    from medsel_core.stats.sample_size import sample_size as riley
    from medsel_core.views.sample_size import sample_size_summary, sample_size_view

    size = riley(parameters, prevalence, r2)
    if as_json:
        output.print_json(sample_size_summary(size))
    else:
        output.print_blocks(sample_size_view(size, is_assumed=r2 is None))
