"""Stored facts and the models' names, in the report's language."""

from collections.abc import Callable, Iterable

from netgain.base.fact import Fact, wording
from netgain.base.task import METRICS, Task
from netgain.report.language import _, pgettext
from netgain.report.text import code, environment, listing
from netgain.results.baselines import BaselinesResult


def in_markdown(*, draft: bool) -> Callable[[Fact], str]:
    """What templates call as `words(fact)`. Advice on what to do next is for a draft, and never for a hand-in."""
    helpers = {"names": _spans, "quoted": _spans, "metric_label": lambda metric: _(METRICS[metric].label)}
    return wording(environment(), advice=draft, **helpers)


def _spans(texts: Iterable[str], most: int = 7) -> str:
    return listing(map(code, texts), most=most)


def model_label(model: str, task: Task | BaselinesResult) -> str:
    """For a table or a legend. A team's own baseline keeps the label that they gave it."""
    return _models(task.is_classification).get(model, (model, model))[0]


def model_name(model: str, task: Task | BaselinesResult) -> str:
    """Inside a sentence, with the article that the language gives it."""
    return _models(task.is_classification).get(model, (model, model))[1]


def _models(is_classification: bool) -> dict[str, tuple[str, str]]:
    if is_classification:
        by_task = {
            "dummy": (_("majority class"), pgettext("in a sentence", "the majority class")),
            "linear": (_("logistic regression"), pgettext("in a sentence", "logistic regression")),
            "plain_linear": (_("plain logistic regression"), pgettext("in a sentence", "plain logistic regression")),
        }
    else:
        by_task = {
            "dummy": (_("constant prediction"), pgettext("in a sentence", "the constant prediction")),
            "linear": (_("linear regression"), pgettext("in a sentence", "linear regression")),
            "plain_linear": (_("plain linear regression"), pgettext("in a sentence", "plain linear regression")),
        }
    return by_task | {
        "network": (_("network"), pgettext("in a sentence", "the network")),
        "ensemble": (_("ensemble"), pgettext("in a sentence", "the ensemble")),
        "boosting": (_("gradient boosting"), pgettext("in a sentence", "gradient boosting")),
        "forest": (_("random forest"), pgettext("in a sentence", "the random forest")),
        "sklearn_mlp": (_("scikit-learn's MLP"), pgettext("in a sentence", "scikit-learn's MLP")),
        "naive_bayes": (_("Naive Bayes"), pgettext("in a sentence", "Naive Bayes")),
        "knn": (_("k-NN"), pgettext("in a sentence", "k-NN")),
        "edited_knn": (_("edited k-NN"), pgettext("in a sentence", "edited k-NN")),
        "kmeans": (_("k-means"), pgettext("in a sentence", "k-means")),
        "backprop": (_("backpropagation"), pgettext("in a sentence", "backpropagation")),
        "genetic": (_("genetic algorithm"), pgettext("in a sentence", "the genetic algorithm")),
        "differential_evolution": (_("differential evolution"), pgettext("in a sentence", "differential evolution")),
        "particle_swarm": (_("particle swarm"), pgettext("in a sentence", "particle swarm")),
    }
