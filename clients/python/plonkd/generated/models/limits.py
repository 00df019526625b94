from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="Limits")


@_attrs_define
class Limits:
    """Those that start with `key` apply to each tenant, and are absent where there is none.

    Attributes:
        max_log_n (int):
        upload_bytes (int): One request, after inflating.
        witness_bytes (int):
        verify_file_bytes (int): A key or a proof sent to be verified.
        sections (int):
        tables (int):
        table_rows (int):
        variables (int):
        coefficients (int):
        requests (int): In progress at once.
        key_requests (int):
        key_open_jobs (int):
        streams (int | Unset): Event streams and waits for a job, at once.
        upload_expiry_seconds (float | Unset): How long a resumable upload is kept.
        key_requests_per_minute (int | Unset):
        key_stored_bytes (int | Unset):
    """

    max_log_n: int
    upload_bytes: int
    witness_bytes: int
    verify_file_bytes: int
    sections: int
    tables: int
    table_rows: int
    variables: int
    coefficients: int
    requests: int
    key_requests: int
    key_open_jobs: int
    streams: int | Unset = UNSET
    upload_expiry_seconds: float | Unset = UNSET
    key_requests_per_minute: int | Unset = UNSET
    key_stored_bytes: int | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        max_log_n = self.max_log_n

        upload_bytes = self.upload_bytes

        witness_bytes = self.witness_bytes

        verify_file_bytes = self.verify_file_bytes

        sections = self.sections

        tables = self.tables

        table_rows = self.table_rows

        variables = self.variables

        coefficients = self.coefficients

        requests = self.requests

        key_requests = self.key_requests

        key_open_jobs = self.key_open_jobs

        streams = self.streams

        upload_expiry_seconds = self.upload_expiry_seconds

        key_requests_per_minute = self.key_requests_per_minute

        key_stored_bytes = self.key_stored_bytes

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "maxLogN": max_log_n,
                "uploadBytes": upload_bytes,
                "witnessBytes": witness_bytes,
                "verifyFileBytes": verify_file_bytes,
                "sections": sections,
                "tables": tables,
                "tableRows": table_rows,
                "variables": variables,
                "coefficients": coefficients,
                "requests": requests,
                "keyRequests": key_requests,
                "keyOpenJobs": key_open_jobs,
            }
        )
        if streams is not UNSET:
            field_dict["streams"] = streams
        if upload_expiry_seconds is not UNSET:
            field_dict["uploadExpirySeconds"] = upload_expiry_seconds
        if key_requests_per_minute is not UNSET:
            field_dict["keyRequestsPerMinute"] = key_requests_per_minute
        if key_stored_bytes is not UNSET:
            field_dict["keyStoredBytes"] = key_stored_bytes

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        max_log_n = d.pop("maxLogN")

        upload_bytes = d.pop("uploadBytes")

        witness_bytes = d.pop("witnessBytes")

        verify_file_bytes = d.pop("verifyFileBytes")

        sections = d.pop("sections")

        tables = d.pop("tables")

        table_rows = d.pop("tableRows")

        variables = d.pop("variables")

        coefficients = d.pop("coefficients")

        requests = d.pop("requests")

        key_requests = d.pop("keyRequests")

        key_open_jobs = d.pop("keyOpenJobs")

        streams = d.pop("streams", UNSET)

        upload_expiry_seconds = d.pop("uploadExpirySeconds", UNSET)

        key_requests_per_minute = d.pop("keyRequestsPerMinute", UNSET)

        key_stored_bytes = d.pop("keyStoredBytes", UNSET)

        limits = cls(
            max_log_n=max_log_n,
            upload_bytes=upload_bytes,
            witness_bytes=witness_bytes,
            verify_file_bytes=verify_file_bytes,
            sections=sections,
            tables=tables,
            table_rows=table_rows,
            variables=variables,
            coefficients=coefficients,
            requests=requests,
            key_requests=key_requests,
            key_open_jobs=key_open_jobs,
            streams=streams,
            upload_expiry_seconds=upload_expiry_seconds,
            key_requests_per_minute=key_requests_per_minute,
            key_stored_bytes=key_stored_bytes,
        )

        limits.additional_properties = d
        return limits

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
