from dataclasses import dataclass
from typing import Literal

from ._errors import PlonkdError
from .generated.models import Job


@dataclass(frozen=True)
class Transfer:
    """`hash` is the reading of a circuit to find its id."""

    type: Literal["hash", "upload"]
    file: Literal["circuit", "witness"]
    bytes: int
    total: int


@dataclass(frozen=True)
class JobUpdate:
    job: Job


@dataclass(frozen=True)
class Retry:
    error: PlonkdError
    delay: float


Progress = Transfer | JobUpdate | Retry
