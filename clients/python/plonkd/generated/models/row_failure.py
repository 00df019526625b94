from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.gate import Gate, check_gate
from ..types import UNSET, Unset

T = TypeVar("T", bound="RowFailure")


@_attrs_define
class RowFailure:
    """A row that the witness fails.

    Attributes:
        row (int):
        gate (Gate): The gate that a row fails.
        constraint (int | Unset): For a circom circuit, the number of the R1CS constraint, from 0.
    """

    row: int
    gate: Gate
    constraint: int | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        row = self.row

        gate: str = self.gate

        constraint = self.constraint

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "row": row,
                "gate": gate,
            }
        )
        if constraint is not UNSET:
            field_dict["constraint"] = constraint

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        row = d.pop("row")

        gate = check_gate(d.pop("gate"))

        constraint = d.pop("constraint", UNSET)

        row_failure = cls(
            row=row,
            gate=gate,
            constraint=constraint,
        )

        row_failure.additional_properties = d
        return row_failure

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
