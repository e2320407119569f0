"""The one error that users are meant to see."""


class InputError(ValueError):
    """A mistake in the data or settings, told in a sentence that names the cause and the next step."""
