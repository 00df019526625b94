from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.circuit import Circuit


T = TypeVar("T", bound="CircuitPage")


@_attrs_define
class CircuitPage:
    """Circuits in order of id.

    Attributes:
        circuits (list[Circuit]):
        damaged (list[str] | Unset): The ids of damaged circuits on this page. Upload them again.
        next_ (str | Unset): The `after` of the next page; absent on the last.
    """

    circuits: list[Circuit]
    damaged: list[str] | Unset = UNSET
    next_: str | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        circuits = []
        for circuits_item_data in self.circuits:
            circuits_item = circuits_item_data.to_dict()
            circuits.append(circuits_item)

        damaged: list[str] | Unset = UNSET
        if not isinstance(self.damaged, Unset):
            damaged = self.damaged

        next_ = self.next_

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "circuits": circuits,
            }
        )
        if damaged is not UNSET:
            field_dict["damaged"] = damaged
        if next_ is not UNSET:
            field_dict["next"] = next_

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.circuit import Circuit  # noqa: PLC0415

        d = dict(src_dict)
        circuits = []
        _circuits = d.pop("circuits")
        for circuits_item_data in _circuits:
            circuits_item = Circuit.from_dict(circuits_item_data)

            circuits.append(circuits_item)

        damaged = cast(list[str], d.pop("damaged", UNSET))

        next_ = d.pop("next", UNSET)

        circuit_page = cls(
            circuits=circuits,
            damaged=damaged,
            next_=next_,
        )

        circuit_page.additional_properties = d
        return circuit_page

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
