from typing import Literal

GetJobProofFormat = Literal["binary", "calldata", "json"]

GET_JOB_PROOF_FORMAT_VALUES: set[GetJobProofFormat] = {
    "binary",
    "calldata",
    "json",
}


def check_get_job_proof_format(value: str) -> GetJobProofFormat:
    if value in GET_JOB_PROOF_FORMAT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GET_JOB_PROOF_FORMAT_VALUES!r}")
