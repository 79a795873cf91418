"""The names that figures and text share, in the report's language."""

from collections.abc import Sequence

from netgain.base.task import METRICS
from netgain.report.language import N_, _, pgettext
from netgain.report.sentences import model_label
from netgain.report.text import decimals, enough_places, exact
from netgain.results.baselines import BaselineSettings, BaselinesResult, Setting
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import Layer, NetworkSettings
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import TuningResult

REGULARIZERS = {
    "none": N_("no regularizer"),
    "gate_penalty": N_("gate penalty"),
    "weight_decay": "weight decay",
    "dropout": "dropout",
    "batch_norm": "BatchNorm",
    "layer_norm": "LayerNorm",
}
AXES = {
    "encoding": N_("encoding"),
    "depth": N_("depth"),
    "width": N_("width"),
    "learning_rate": N_("learning rate"),
    "gate_penalty": N_("gate penalty"),
    "weight_decay": "weight decay",
    "dropout": "dropout",
    "norm": N_("normalization"),
}
ACTIVATIONS = {"relu": "ReLU", "gelu": "GELU", "tanh": "tanh"}
# The labels in METRICS, and the kinds of step, that differ between languages.
_TRANSLATED = (
    N_("accuracy"),
    N_("balanced accuracy"),
    N_("macro F1"),
    N_("Brier score"),
    N_("cost per row"),
    N_("Sum"),
)


def model_labels(baselines: BaselinesResult) -> dict[str, str]:
    models = (*(baseline.settings.name for baseline in baselines.baselines), "plain_linear", "network", "ensemble")
    return {model: model_label(model, baselines) for model in models}


def metric_label(pipeline: PipelineResult) -> str:
    return metric_name(pipeline.criterion.metric)


def metric_name(metric: str) -> str:
    return _(METRICS[metric].label)


def regularizer_name(regularizer: str) -> str:
    return _(REGULARIZERS[regularizer])


def axis_name(axis: str) -> str:
    return _(AXES[axis])


def score_places(metric: str, evaluation: EvaluationResult) -> int:
    """The main metric's decimals, from the narrowest interval of a gap. One more if the verdict needs it."""
    widths = [(gap.high - gap.low) / 2 for gap in evaluation.gaps.values() if gap.high > gap.low]
    places = decimals(min(widths, default=0))
    places = places if metric in ("mae", "rmse", "cost") else min(max(places, 2), 4)
    gap, network = evaluation.gaps[evaluation.decision.best_baseline], evaluation.models["network"].metrics[metric]
    scores = [evaluation.models[baseline.name].metrics[metric].mean for baseline in evaluation.decision.baselines]
    compared = ([network.mean, *scores], [abs(gap.mean), network.std], [gap.mean, evaluation.required_gap])
    return max(enough_places(values, places) for values in compared)


def scored_rows(draft: bool) -> str:
    return pgettext("rows", "validation") if draft else pgettext("rows", "test")


def shape(widths: Sequence[int]) -> str:
    """Layers × units, or each layer's width where they differ."""
    if len(set(widths)) == 1:
        return f"{len(widths)} × {widths[0]}"
    return "-".join(map(str, widths)) or _("no hidden layer")


def step(layer: Layer) -> str:
    if layer.kind == "Dropout":
        return f"dropout {exact(layer.rate)}"
    return _("input gates") if layer.kind == "Gate" else _(layer.kind)


def observed_regularization(evaluation: EvaluationResult) -> list[str]:
    """What the chosen network and its loop really have, whatever they were asked for."""
    layers, decay = evaluation.architecture.layers, evaluation.optimization.weight_decay
    penalties = evaluation.decision.network.changed(weight_decay=decay, dropout=0, norm="none")
    steps = [step(layer) for layer in layers if layer.kind in ("Dropout", "BatchNorm", "LayerNorm")]
    return [*regularization(penalties), *dict.fromkeys(steps)]


def regularization(settings: NetworkSettings) -> list[str]:
    strengths = {name: settings.value_of(name) for name in ("gate_penalty", "weight_decay", "dropout")}
    used = [f"{regularizer_name(name)} {exact(strength)}" for name, strength in strengths.items() if strength]
    return used if settings.norm == "none" else [*used, regularizer_name(f"{settings.norm}_norm")]


def setting_value(axis: str, settings: NetworkSettings) -> str:
    value = settings.value_of(axis)
    if axis == "norm":
        return pgettext("regularization", "none") if value == "none" else regularizer_name(f"{value}_norm")
    return exact(value)


def search_row(tuning: TuningResult, settings: NetworkSettings) -> int:
    """Where a configuration stands among the search's trials, from 0, however long it has trained since."""
    searched = [
        (s.encoding, s.hidden, s.learning_rate, regularization(s))
        for s in (settings, *(t.settings for t in tuning.trials))
    ]
    return searched[1:].index(searched[0])


def baseline_setting(settings: BaselineSettings) -> str:
    options = [_option(name, value) for name, value in settings.options.items()]
    extras = {_("log1p target"): settings.log_target, _("rare classes favoured"): settings.balance}
    return "; ".join([*options, *(name for name, used in extras.items() if used)])


def _option(name: str, setting: Setting) -> str:
    """One that has no phrase here is shown under its own name."""
    value = exact(setting) if isinstance(setting, float) else str(setting).replace("_", " ")
    phrases = {
        "strategy": _("the training median") if setting == "median" else _("the training mean"),
        "loss": _("absolute error") if setting == "absolute_error" else _("squared error"),
        "penalty": _("penalty %(value)s", value=value),
        "learning_rate": _("learning rate %(value)s", value=value),
        "class_weight": _("balanced class weights"),
        "leaves": _("%(value)s leaves", value=value),
        "leaf_rows": _("at least %(value)s rows a leaf", value=value),
        "column_share": _("%(value)s of the columns a split", value=value),
    }
    return phrases.get(name, f"{name.replace('_', ' ')} {value}")
