from typing import Literal

CircuitMainGate = Literal["plain", "selector-optimized", "three-wire"]

CIRCUIT_MAIN_GATE_VALUES: set[CircuitMainGate] = {
    "plain",
    "selector-optimized",
    "three-wire",
}


def check_circuit_main_gate(value: str) -> CircuitMainGate:
    if value in CIRCUIT_MAIN_GATE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {CIRCUIT_MAIN_GATE_VALUES!r}")
