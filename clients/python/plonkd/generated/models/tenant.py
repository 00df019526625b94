from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="Tenant")


@_attrs_define
class Tenant:
    """What a tenant holds and has used.

    Attributes:
        id (str): What its data is stored under, and the `tenant` of the log.
        keys (int): How many keys it has. With none, its data can be claimed or deleted.
        proofs (int): Made so far.
        device_seconds (float): How long its requests and jobs have held a device.
        circuits (int):
        open_jobs (int):
        stored_bytes (int): Its circuits, its resumable uploads and the inputs of its open jobs.
        name (str | Unset): Its name in `PLONKD_TENANTS`.
        damaged_records (int | Unset): Records of usage that the two sums above leave out.
    """

    id: str
    keys: int
    proofs: int
    device_seconds: float
    circuits: int
    open_jobs: int
    stored_bytes: int
    name: str | Unset = UNSET
    damaged_records: int | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        id = self.id

        keys = self.keys

        proofs = self.proofs

        device_seconds = self.device_seconds

        circuits = self.circuits

        open_jobs = self.open_jobs

        stored_bytes = self.stored_bytes

        name = self.name

        damaged_records = self.damaged_records

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "keys": keys,
                "proofs": proofs,
                "deviceSeconds": device_seconds,
                "circuits": circuits,
                "openJobs": open_jobs,
                "storedBytes": stored_bytes,
            }
        )
        if name is not UNSET:
            field_dict["name"] = name
        if damaged_records is not UNSET:
            field_dict["damagedRecords"] = damaged_records

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        id = d.pop("id")

        keys = d.pop("keys")

        proofs = d.pop("proofs")

        device_seconds = d.pop("deviceSeconds")

        circuits = d.pop("circuits")

        open_jobs = d.pop("openJobs")

        stored_bytes = d.pop("storedBytes")

        name = d.pop("name", UNSET)

        damaged_records = d.pop("damagedRecords", UNSET)

        tenant = cls(
            id=id,
            keys=keys,
            proofs=proofs,
            device_seconds=device_seconds,
            circuits=circuits,
            open_jobs=open_jobs,
            stored_bytes=stored_bytes,
            name=name,
            damaged_records=damaged_records,
        )

        tenant.additional_properties = d
        return tenant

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
