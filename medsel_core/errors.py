"""The one error that users are meant to see."""


class InputError(ValueError):
    """A mistake in the data or settings, told in a sentence that names the cause and the next step.

    Parameters
    ----------
    message : str
        That sentence, fit to show to a user.

    Examples
    --------
    >>> from medsel_core import InputError, read_table
    >>> try:
    ...     read_table("absent.csv")
    ... except InputError as error:
    ...     print(error)
    There is no file absent.csv; check its name and folder.
    """


def no_such_file(path: object) -> InputError:
    return InputError(f"There is no file {path}; check its name and folder.")
