from typing import Literal

Gate = Literal["lookup", "main", "rescue"]

GATE_VALUES: set[Gate] = {
    "lookup",
    "main",
    "rescue",
}


def check_gate(value: str) -> Gate:
    if value in GATE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GATE_VALUES!r}")
