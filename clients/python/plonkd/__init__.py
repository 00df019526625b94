"""A client for plonkd. `plonkd.generated` has every route of the API, and its models."""

from ._client import Client, Proved
from ._errors import BusyError, ConnectionFailed, PlonkdError, ServerError, UnsatisfiedError
from ._progress import JobUpdate, Progress, Retry, Transfer

__all__ = [
    "BusyError",
    "Client",
    "ConnectionFailed",
    "JobUpdate",
    "PlonkdError",
    "Progress",
    "Proved",
    "Retry",
    "ServerError",
    "Transfer",
    "UnsatisfiedError",
]
