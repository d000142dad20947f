"""The check on how much search is asked for."""


def check_iterations(iterations: object) -> int:
    """The number itself, or a ValueError if it is not a whole number from 1 up."""
    if isinstance(iterations, bool) or not isinstance(iterations, int) or iterations < 1:
        raise ValueError(f"iterations must be a whole number from 1 up, not {iterations!r}.")
    return iterations
