"""The base of every config section."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A key's docstring is its entry in the config reference.

    The loader hands every YAML scalar over as text, and the key's type converts it. That is why `1e-3` is a number
    and a label spelled `no` or `01` stays as written.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, coerce_numbers_to_str=True
    )
