"""Why a request got no answer."""


class Failure(Exception):
    """The guard could not do its job. The message names the cause."""


class Declined(Failure):
    """The worker is running, and answered with an error."""


def cause(error: Exception) -> str:
    text = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
    return text.rstrip(".")
