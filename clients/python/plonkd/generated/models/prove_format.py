from typing import Literal

ProveFormat = Literal["binary", "calldata", "json"]

PROVE_FORMAT_VALUES: set[ProveFormat] = {
    "binary",
    "calldata",
    "json",
}


def check_prove_format(value: str) -> ProveFormat:
    if value in PROVE_FORMAT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {PROVE_FORMAT_VALUES!r}")
