"""Reading the stages' results as release 0.2.0 wrote them, when the network was always netgain's own perceptron."""

from itertools import pairwise
from typing import Any

from netgain.results.network import ACTIVATIONS
from netgain.results.tuning import Decision

LOSSES = {"bce": "BCEWithLogitsLoss", "cross_entropy": "CrossEntropyLoss", "mse": "MSELoss", "mae": "L1Loss"}
OPTIMIZERS = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW"}


def is_earlier(content: dict[str, Any]) -> bool:
    return "conclusive" not in content


def migrate(old: dict[str, Any]) -> dict[str, Any]:
    """From the whole of results.json. What is now observed of the team's code then followed from the settings."""
    baselines, network, training, tuning, evaluation, analysis = (
        dict(old[stage]) for stage in ("baselines", "network", "training", "tuning", "evaluation", "analysis")
    )
    task, rows = old["pipeline"]["task"], old["rows"]["train"]
    widths = {encoding["name"]: encoding["width"] for encoding in old["pipeline"]["encodings"]}
    outputs = len(task["classes"]) if task["kind"] == "multiclass" else 1
    searched, chosen = Decision.model_validate(tuning.pop("decision")), evaluation["decision"]["network"]

    del baselines["simplest"], network["inputs"], network["parameters"], network["initialization"]
    del tuning["threshold"], evaluation["parameters"]
    baselines["preference"] = searched.preference
    network |= {
        "objective": searched.objective,
        "searchable": ("width", "depth", "dropout", "norm"),
        "architecture": _architecture(network["settings"], widths, outputs),
        "loss": LOSSES.get(searched.objective.loss, "HuberLoss"),
        "class_weights": searched.objective.class_weights,
    }
    training["optimization"] = _optimization(training["settings"], rows)
    tuning |= {
        "regularizers": [
            {"name": one["name"], "settings": best["settings"], "score": best["score"], "validation_curves": curves}
            for one in tuning["regularizers"]
            for best, curves in [(one["best"], [one["validation_curve"]] if one["best"]["score"] is not None else [])]
        ],
        "trials": [trial | {"widths": trial["settings"]["hidden"]} for trial in tuning["trials"]],
        "longer": (),
        "network": searched.network,
        "objective": searched.objective,
    }
    gap = evaluation["gaps"][old["best_baseline"]]
    conclusive = not (gap["low"] <= 0 and evaluation["required_gap"] <= gap["high"])
    evaluation |= {
        "architecture": _architecture(chosen, widths, outputs),
        "optimization": _optimization(chosen, rows),
        "conclusive": conclusive,
    }
    stages = {"baselines": baselines, "network": network, "training": training, "tuning": tuning}
    analysis["beside"] = old["best_baseline"]
    return old | stages | {"evaluation": evaluation, "analysis": analysis, "conclusive": conclusive}


def _architecture(settings: dict[str, Any], widths: dict[str, int], outputs: int) -> dict[str, Any]:
    sizes, layers = (widths[settings["encoding"]], *settings["hidden"], outputs), []
    for depth, (inputs, units) in enumerate(pairwise(sizes)):
        layers.append({"kind": "Linear", "units": units, "parameters": (inputs + 1) * units})
        if depth < len(settings["hidden"]):
            if settings["norm"] != "none":
                layers.append({"kind": f"{settings['norm'].title()}Norm", "units": units, "parameters": 2 * units})
            layers.append({"kind": ACTIVATIONS[settings["activation"]], "units": units})
            layers += [{"kind": "Dropout", "units": units, "rate": settings["dropout"]}] if settings["dropout"] else []
    return {
        "name": "Stack",
        "file": "network.py",
        "inputs": sizes[0],
        "parameters": sum(layer.get("parameters", 0) for layer in layers),
        "layers": [layer | {"sources": [before]} for before, layer in enumerate(layers)],
        "is_chain": True,
        "initialization": "xavier" if settings["activation"] == "tanh" else "he",
    }


def _optimization(settings: dict[str, Any], rows: int) -> dict[str, Any]:
    return {
        "optimizer": OPTIMIZERS[settings["optimizer"]],
        "lowest_rate": settings["learning_rate"] if settings["schedule"] == "constant" else 0,
        "highest_rate": settings["learning_rate"],
        "weight_decay": settings["weight_decay"],
        "updates": -(-rows // settings["batch_size"]),
    }
