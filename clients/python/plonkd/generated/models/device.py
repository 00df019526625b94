from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Device")


@_attrs_define
class Device:
    """One context on a device. Memory is in bytes.

    Attributes:
        index (int):
        name (str):
        total_memory (int):
        budget (int): What the context may use.
        used_memory (int):
        peak_memory (int):
        busy (bool):
    """

    index: int
    name: str
    total_memory: int
    budget: int
    used_memory: int
    peak_memory: int
    busy: bool
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        index = self.index

        name = self.name

        total_memory = self.total_memory

        budget = self.budget

        used_memory = self.used_memory

        peak_memory = self.peak_memory

        busy = self.busy

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "index": index,
                "name": name,
                "totalMemory": total_memory,
                "budget": budget,
                "usedMemory": used_memory,
                "peakMemory": peak_memory,
                "busy": busy,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        index = d.pop("index")

        name = d.pop("name")

        total_memory = d.pop("totalMemory")

        budget = d.pop("budget")

        used_memory = d.pop("usedMemory")

        peak_memory = d.pop("peakMemory")

        busy = d.pop("busy")

        device = cls(
            index=index,
            name=name,
            total_memory=total_memory,
            budget=budget,
            used_memory=used_memory,
            peak_memory=peak_memory,
            busy=busy,
        )

        device.additional_properties = d
        return device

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
