from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="ServerSrs")


@_attrs_define
class ServerSrs:
    """The prover's SRS.

    Attributes:
        points (int): It serves circuits of up to this many rows.
        fingerprint (str): The same for an SRS and any trimmed copy of it.
        insecure (bool): True for the development SRS, on which anyone can forge proofs.
    """

    points: int
    fingerprint: str
    insecure: bool
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        points = self.points

        fingerprint = self.fingerprint

        insecure = self.insecure

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "points": points,
                "fingerprint": fingerprint,
                "insecure": insecure,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        points = d.pop("points")

        fingerprint = d.pop("fingerprint")

        insecure = d.pop("insecure")

        server_srs = cls(
            points=points,
            fingerprint=fingerprint,
            insecure=insecure,
        )

        server_srs.additional_properties = d
        return server_srs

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
