from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="ProofJson")


@_attrs_define
class ProofJson:
    """A proof in bellman's serde JSON, with all of its fields. A field element is four u64 limbs, least significant first.
    A parser that reads doubles corrupts them.

        Attributes:
            n (int): The size of the domain, less 1.
            inputs (list[list[int]]):
    """

    n: int
    inputs: list[list[int]]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        n = self.n

        inputs = []
        for inputs_item_data in self.inputs:
            inputs_item = inputs_item_data

            inputs.append(inputs_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "n": n,
                "inputs": inputs,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        n = d.pop("n")

        inputs = []
        _inputs = d.pop("inputs")
        for inputs_item_data in _inputs:
            inputs_item = cast(list[int], inputs_item_data)

            inputs.append(inputs_item)

        proof_json = cls(
            n=n,
            inputs=inputs,
        )

        proof_json.additional_properties = d
        return proof_json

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
