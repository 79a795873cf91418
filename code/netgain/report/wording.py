"""The names that figures and text share."""

from netgain.report.text import decimals, number
from netgain.results.baselines import BaselineSettings, BaselinesResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import NetworkSettings
from netgain.results.pipeline import PipelineResult
from netgain.task import METRICS

REGULARIZERS = {
    "none": "no regularizer",
    "weight_decay": "weight decay",
    "dropout": "dropout",
    "batch_norm": "BatchNorm",
    "layer_norm": "LayerNorm",
}
AXES = {
    "encoding": "encoding",
    "depth": "depth",
    "width": "width",
    "learning_rate": "learning rate",
    "weight_decay": "weight decay",
    "dropout": "dropout",
    "norm": "normalization",
}
OPTIMIZERS = {"sgd": "SGD with momentum", "adam": "Adam", "adamw": "AdamW"}
ACTIVATIONS = {"relu": "ReLU", "gelu": "GELU", "tanh": "tanh"}
LOSSES = {"bce": "binary cross-entropy", "cross_entropy": "cross-entropy", "mse": "MSE", "mae": "MAE", "huber": "Huber"}
_OPTIONS = {
    "strategy": "the training {}",
    "loss": "{}",
    "class_weight": "{} class weights",
    "leaves": "{} leaves",
    "leaf_rows": "at least {} rows a leaf",
    "column_share": "{} of the columns a split",
}


def model_labels(baselines: BaselinesResult) -> dict[str, str]:
    labels = {baseline.settings.name: baseline.label for baseline in baselines.baselines}
    return labels | {"plain_linear": f"plain {labels['linear']}", "network": "network", "ensemble": "seeds' average"}


def metric_label(pipeline: PipelineResult) -> str:
    return METRICS[pipeline.criterion.metric].label


def score_places(metric: str, evaluation: EvaluationResult) -> int:
    """The main metric's decimals, from the narrowest interval of a gap."""
    widths = [(gap.high - gap.low) / 2 for gap in evaluation.gaps.values() if gap.high > gap.low]
    places = decimals(min(widths, default=0))
    return places if metric in ("mae", "rmse", "cost") else min(max(places, 2), 4)


def scored_rows(draft: bool) -> str:
    return "validation" if draft else "test"


def shape(settings: NetworkSettings) -> str:
    """Layers × units, or each layer's width where they differ."""
    widths = settings.hidden
    return f"{len(widths)} × {widths[0]}" if len(set(widths)) == 1 else "-".join(map(str, widths))


def regularization(settings: NetworkSettings) -> list[str]:
    return [
        *([f"weight decay {settings.weight_decay:g}"] if settings.weight_decay else []),
        *([f"dropout {settings.dropout:g}"] if settings.dropout else []),
        *([REGULARIZERS[f"{settings.norm}_norm"]] if settings.norm != "none" else []),
    ]


def searched(settings: NetworkSettings) -> tuple[object, ...]:
    """What tells one configuration of the search from another."""
    return settings.encoding, settings.hidden, settings.learning_rate, *regularization(settings)


def baseline_setting(settings: BaselineSettings) -> str:
    options = [
        _OPTIONS.get(name, name.replace("_", " ") + " {}").format(
            number(value) if isinstance(value, float) else str(value).replace("_", " ")
        )
        for name, value in settings.options.items()
    ]
    extras = {"log1p target": settings.log_target, "rare classes favoured": settings.balance}
    return ", ".join([*options, *(name for name, used in extras.items() if used)])
