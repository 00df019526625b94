from typing import Literal

CreateProofFormat = Literal["binary", "calldata", "json"]

CREATE_PROOF_FORMAT_VALUES: set[CreateProofFormat] = {
    "binary",
    "calldata",
    "json",
}


def check_create_proof_format(value: str) -> CreateProofFormat:
    if value in CREATE_PROOF_FORMAT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {CREATE_PROOF_FORMAT_VALUES!r}")
