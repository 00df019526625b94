from typing import Literal

InfoQueue = Literal["embedded", "off", "redis"]

INFO_QUEUE_VALUES: set[InfoQueue] = {
    "embedded",
    "off",
    "redis",
}


def check_info_queue(value: str) -> InfoQueue:
    if value in INFO_QUEUE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {INFO_QUEUE_VALUES!r}")
