from typing import Literal

InfoBackend = Literal["cpu", "cuda"]

INFO_BACKEND_VALUES: set[InfoBackend] = {
    "cpu",
    "cuda",
}


def check_info_backend(value: str) -> InfoBackend:
    if value in INFO_BACKEND_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {INFO_BACKEND_VALUES!r}")
