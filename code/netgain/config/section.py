"""The base of every config section."""

from types import UnionType
from typing import Any, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator


class Section(BaseModel):
    """A key's docstring is its entry in the config reference.

    The loader hands every YAML scalar over as text, and the key's type converts it. That is why `1e-3` is a number
    and a label spelled `no` or `01` stays as written.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @field_validator("*", mode="before")
    @classmethod
    def _one_item_is_a_list(cls, value: Any, info: ValidationInfo) -> Any:
        """`drop: id` means `drop: [id]`."""
        types = allowed_types(cls.model_fields[info.field_name or ""].annotation)
        return [value] if isinstance(value, str) and all(get_origin(kind) is tuple for kind in types) else value


def allowed_types(annotation: Any) -> list[Any]:
    """The members of a union other than None, or the one type."""
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return [member for member in members if member is not type(None)]


def section_in(annotation: Any) -> type[Section] | None:
    """The section that a key holds, alone or in a list or mapping."""
    if get_origin(annotation) is None:
        return annotation if isinstance(annotation, type) and issubclass(annotation, Section) else None
    return next(filter(None, map(section_in, get_args(annotation))), None)
