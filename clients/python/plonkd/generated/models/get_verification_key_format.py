from typing import Literal

GetVerificationKeyFormat = Literal["binary", "json"]

GET_VERIFICATION_KEY_FORMAT_VALUES: set[GetVerificationKeyFormat] = {
    "binary",
    "json",
}


def check_get_verification_key_format(value: str) -> GetVerificationKeyFormat:
    if value in GET_VERIFICATION_KEY_FORMAT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GET_VERIFICATION_KEY_FORMAT_VALUES!r}")
