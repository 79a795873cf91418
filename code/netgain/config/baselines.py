"""The `baselines` section."""

from netgain.config.section import Section


class BaselinesConfig(Section):
    extra: tuple[str, ...] = ()
    """Baselines beside the trivial, linear and boosting ones."""
