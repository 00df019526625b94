from typing import Literal

InfoRole = Literal["all", "api"]

INFO_ROLE_VALUES: set[InfoRole] = {
    "all",
    "api",
}


def check_info_role(value: str) -> InfoRole:
    if value in INFO_ROLE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {INFO_ROLE_VALUES!r}")
