"""`python -m medsel_core` is the `medsel` command."""

from medsel_core.cli import main

main()
