"""What the report says, rendered from the results of the shipped studies."""

import itertools
import math
import re
from functools import cache
from pathlib import Path

import pytest

from netgain.config.loading import load_study
from netgain.report.document import render_markdown
from netgain.report.prose import Facts
from netgain.report.results import read_results
from netgain.results.analysis import Confusion

ROOT = Path(__file__).parents[2]
STUDIES = {"adult": ROOT, "glass": ROOT / "studies/glass", "diamonds": ROOT / "studies/diamonds"}


@cache
def results_of(name):
    return read_results(next(STUDIES[name].glob("docs/projects/*/results.json")))


def render(name, language="en", **changes):
    study = load_study(STUDIES[name], [f"report.language={language}"])
    return render_markdown(results_of(name).model_copy(update=changes), study)


report = cache(render)


def numbers(text):
    return [float(one.replace(",", "")) for one in re.findall(r"[-+]?\d[\d,]*\.\d+", text)]


def test_adult_has_at_most_2800_words_outside_its_tables():
    lines = report("adult").partition("-->")[2].splitlines()
    assert sum(len(line.split()) for line in lines if not line.startswith("|")) <= 2800


@pytest.mark.parametrize("name", STUDIES)
def test_a_reader_can_redo_the_interval_from_the_numbers_shown(name):
    *errors, total = numbers(re.search(r"Together: .*", report(name))[0])
    gap, quantile, again, low, high = numbers(re.search(r"With Student's t.*", report(name))[0])
    unit = 10.0 ** -Facts(results_of(name)).places
    assert again == total == pytest.approx(math.hypot(*errors), abs=0.2 * unit)
    assert (low, high) == pytest.approx((gap - quantile * total, gap + quantile * total), abs=1.5 * unit)


@pytest.mark.parametrize("name", STUDIES)
def test_each_choice_of_the_final_network_cites_two_trials_that_differ_only_there(name):
    results = results_of(name)
    assert len(Facts(results).contrasts) >= 4
    for axis, _, ranks, gain in Facts(results).contrasts:
        own, other = (results.tuning.trials[rank - 1] for rank in ranks)
        assert own.settings.value_of(axis) == results.tuning.network.value_of(axis) != other.settings.value_of(axis)
        assert own.settings.changed(**{axis: other.settings.value_of(axis)}) == other.settings
        assert gain == pytest.approx((own.score - other.score) * (-1 if results.metric == "mae" else 1))


@pytest.mark.parametrize("name", STUDIES)
def test_portuguese_keeps_the_hand_in_format_and_every_score(name):
    english, portuguese = report(name), report(name, "pt")
    assert english.split("---\n")[1] == portuguese.split("---\n")[1]
    headings = re.findall(r"^## (.*)", portuguese, re.MULTILINE)
    assert [heading[0] for heading in headings[:-1]] == list("01234567")
    assert headings[-1] == "Resumo dos resultados"
    swapped = portuguese.translate(str.maketrans(".,", ",."))
    assert numbers(swapped.partition("## Resumo")[2]) == numbers(english.partition("## Results summary")[2])
    assert not re.search(r"\b(de|em|por) [oa] (rede|gradient|regress|classe|previs)", portuguese)
    assert "&#" not in english + portuguese


def test_every_outcome_has_its_own_reason_for_what_to_ship():
    outcomes = [*itertools.product(("network", "tie"), (True, False), ["linear"]), ("baseline", False, "linear")]
    outcomes += [("network", True, "network"), ("tie", False, "network"), ("tie", False, "dummy")]
    reports = [render("glass", verdict=verdict, criterion_met=met, ship=ship) for verdict, met, ship in outcomes]
    assert len({re.search(r"\*\*Ship .*", text)[0] for text in reports}) == len(outcomes)


def test_advice_on_config_keys_is_only_in_a_draft():
    analysis = results_of("glass").analysis.model_copy(update={"eda": None})
    assert "`analysis.eda_ranking`" in render("glass", analysis=analysis, draft=True)
    assert not re.search(r"`(analysis|goal|split|data)\.(?!csv)", render("glass", analysis=analysis))


def test_unequal_costs_rank_the_subgroups_by_cost_too():
    results = results_of("adult")
    negative, positive = results.pipeline.task.classes
    alarms, misses = (
        results.analysis.subgroups[0].model_copy(
            update={"rows": 100, "of_target": False, "confusion": Confusion(actual=a, predicted=p, rows=rows, of=of)}
        )
        for a, p, rows, of in ((negative, positive, 59, 60), (positive, negative, 6, 10))
    )
    analysis = results.analysis.model_copy(update={"subgroups": (alarms, misses)})
    text = render("adult", analysis=analysis, costs=results.costs.model_copy(update={"false_negative": 20}))
    assert re.search(r"at 1\.240* a row .* \(misses: 6; false alarms: 4\)", text)
    assert "| Cost per row |" in text
    assert "costliest" not in render("adult", analysis=analysis)


def test_the_shipped_baseline_is_compared_with_the_network_and_not_with_itself():
    analysis = results_of("adult").analysis
    pattern = analysis.subgroups[0].model_copy(update={"evidence": ("baseline_does_better",)})
    shipped = analysis.model_copy(update={"patterns": (pattern,)})
    text = render("adult", analysis=analysis.model_copy(update={"shipped": shipped}), ship="boosting")
    assert "| the network does better" in text.partition("### The model to ship")[2]


def test_step_2_promises_other_shapes_only_if_the_search_tried_some():
    tuning = results_of("glass").tuning
    alike = tuple(trial for trial in tuning.trials if trial.settings.hidden == tuning.network.hidden)
    finalists = tuple(one for one in tuning.finalists if one.settings.hidden == tuning.network.hidden)
    assert "other shapes" in report("glass")
    assert "other shapes" not in render(
        "glass", tuning=tuning.model_copy(update={"trials": alike, "finalists": finalists})
    )


def test_a_screened_table_says_so_and_gives_no_correlation():
    analysis = results_of("adult").analysis
    text = render("adult", analysis=analysis.model_copy(update={"importance": analysis.importance[:8]}))
    shared = sum(one.strength_rank <= 5 for one in analysis.importance[:5])
    assert "Only 8 of the 13 columns were shuffled" in text and f"share {shared} of their first five" in text
    assert "Spearman" in report("adult") and "Spearman" not in text


def test_a_column_of_slight_importance_gets_no_explanation():
    analysis = results_of("adult").analysis
    first, *others = analysis.importance
    towering = analysis.model_copy(update={"importance": (first.model_copy(update={"mean": 10}), *others)})
    assert "`capital_loss` rises" in report("adult")
    assert "`capital_loss` rises" not in render("adult", analysis=towering)
