"""The base of every record that passes between stages or is stored."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Typed, frozen and valid as JSON: a number that does not exist is None, never NaN."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class StageResult(Record):
    """Everything that the report needs from one stage. It holds no timing and no absolute path."""

    stage: ClassVar[str]
