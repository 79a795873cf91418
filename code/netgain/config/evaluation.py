"""The `costs`, `evaluation` and `analysis` sections."""

from pydantic import Field

from netgain.config.section import Section


class CostsConfig(Section):
    false_positive: float = Field(default=1, gt=0)
    """What it costs to call a negative row positive. Only the ratio of the two costs moves the threshold."""
    false_negative: float = Field(default=1, gt=0)
    """What it costs to miss a positive row. If neither cost is given they are equal, but a threshold must then find a
    third of the rarer class."""

    @property
    def is_stated(self) -> bool:
        return bool(self.model_fields_set)


class EvaluationConfig(Section):
    seeds: int = Field(default=5, ge=2)
    """With how many fresh seeds the chosen network, and each baseline that depends on chance, is trained."""
    resamples: int = Field(default=1000, ge=200)
    """Bootstrap resamples of the test rows. A large test set gets fewer, but at least 200."""


class AnalysisConfig(Section):
    repeats: int = Field(default=5, ge=2)
    """How often each column is permuted for its importance."""
    groups: tuple[str, ...] = ()
    """Columns, dropped ones too, whose groups' errors are always reported, however small. A change retrains nothing."""
    eda_ranking: tuple[str, ...] = ()
    """The columns and engineered features that your own EDA found most useful, best first. Step 6 compares them with
    the permutation importance. A change retrains nothing."""
