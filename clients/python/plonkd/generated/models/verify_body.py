from __future__ import annotations

from collections.abc import Mapping
from io import BytesIO
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from .. import types
from ..types import UNSET, File, FileTypes, Unset

T = TypeVar("T", bound="VerifyBody")


@_attrs_define
class VerifyBody:
    """
    Attributes:
        vk (File):
        proof (File):
        inputs (File | Unset):
    """

    vk: File
    proof: File
    inputs: File | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        vk = self.vk.to_tuple()

        proof = self.proof.to_tuple()

        inputs: FileTypes | Unset = UNSET
        if not isinstance(self.inputs, Unset):
            inputs = self.inputs.to_tuple()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "vk": vk,
                "proof": proof,
            }
        )
        if inputs is not UNSET:
            field_dict["inputs"] = inputs

        return field_dict

    def to_multipart(self) -> types.RequestFiles:
        files: types.RequestFiles = []

        files.append(("vk", self.vk.to_tuple()))

        files.append(("proof", self.proof.to_tuple()))

        if not isinstance(self.inputs, Unset):
            files.append(("inputs", self.inputs.to_tuple()))

        for prop_name, prop in self.additional_properties.items():
            files.append((prop_name, (None, str(prop).encode(), "text/plain")))

        return files

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        vk = File(payload=BytesIO(d.pop("vk")))

        proof = File(payload=BytesIO(d.pop("proof")))

        _inputs = d.pop("inputs", UNSET)
        inputs: File | Unset
        if isinstance(_inputs, Unset):
            inputs = UNSET
        else:
            inputs = File(payload=BytesIO(_inputs))

        verify_body = cls(
            vk=vk,
            proof=proof,
            inputs=inputs,
        )

        verify_body.additional_properties = d
        return verify_body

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
