"""Every kind of fact has words: on the console, and in a draft and a hand-in of either language."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from netgain.base.errors import UserError
from netgain.base.fact import Fact, kinds
from netgain.base.task import Task
from netgain.config.schema import Config
from netgain.config.study import LIBRARY
from netgain.models.baselines.families import FAMILIES
from netgain.report.language import using
from netgain.report.results import read_results
from netgain.report.sentences import in_markdown, model_label, model_name
from netgain.results.pipeline import Finding

of = Fact.of
DRAFT, HAND_IN = in_markdown(draft=True), in_markdown(draft=False)
CONFIG_KEY = re.compile(rf"\b({'|'.join(Config.model_fields)})\.[a-z_]+")
RESAMPLED = ("rows", "groups", "time blocks")
ONLY_AS_ADVICE = ("remedy",)


def facts(x, n):
    """Every kind, down each of its branches. `x` is the user's text, and `n` each count."""
    many, column = [x] * min(n, 3), {"column": x}
    some = {"count": n, "examples": many}
    columns, evidence = {"columns": many}, of("one_to_one", column=x, target=x)
    remedies = [
        of("remedy"),
        of("remedy", setting="split.duplicates: together", drop="data.drop: [k]"),
        of("remedy", setting="split.time: k", keep="data.keep: [k]", replaces_split=True),
    ]
    scores = [
        of("leak_scores", leak=leak, column=x, metric=metric, flattered=0.951, honest=1234.5)
        for leak, metric in (("copies", "mae"), ("groups", "roc_auc"), ("drift", "accuracy"))
    ]
    values = [of("key_value", text=text, written=written) for text, written in ((x, True), (x, False), (None, False))]
    by_arguments = {
        "western_encoding z_score min_max transformed one_group changed_split changed_module changed_software": [{}],
        "largest_part": [{"part": part, "chosen": x, "others": many} for part in ("sheet", "file")],
        "inner_quotes lines_above lines_below": [some],
        "instance_weights empty_rows repeated_header": [{"rows": n}],
        "no_header header_line": [{"line": n}],
        "blank_columns": [{"count": n}],
        "renamed_columns": [{"examples": many}],
        "unnamed_columns empty constant identifier_used unused": [columns],
        "missing_markers": [columns | {"count": n}],
        "in_test_file": [{"file": x, "note": of("lines_below", **some)}],
        "only_in_test_file": [columns | {"file": x}],
        "rows_without_target": [{"rows": n, "target": x, "examples": examples} for examples in (many, [])],
        "rows_without": [column | {"rows": n}],
        "decimal_mark": [column | {"example": x, "mark": mark} for mark in ".,"],
        "unit_removed units_converted": [column | {"unit": x}],
        "suffixes leading_zeros": [column],
        "mixed_units": [column | {"endings": many}],
        "mostly_numbers": [column | {"share": 0.75, "examples": many}],
        "durations": [column | {"unit": unit, "example": x, "value": 1.5} for unit in ("hours", "minutes")],
        "disguised_dates": [column | {"example": x, "date": "2022-06-29"}],
        "mixed_dates case_kept": [column | {"examples": many}],
        "two_digit_years": [column | {"first": 1950, "last": 2010}],
        "merged_spellings": [column | some | {"levels": many}],
        "too_large": [column | {"count": n}],
        "unreadable": [column | some | {"expected": e, "may_mean_something": True} for e in ("number", "date", "time")],
        "target_of_labels target_of_two_values": [{"target": x}],
        "target_of_codes target_of_counts target_of_scores": [{"target": x, "distinct": ["1", "2", "3"]}],
        "target_of_numbers": [{"target": x, "count": n, "may_be_codes": True}],
        "pile_up": [{"target": x, "value": 0.0, "share": 0.8}],
        "missing_word_as_class": [{"target": x, "label": x, "setting": 'data.labels: {NA: ""}'}],
        "piecewise piecewise_and_means": [{"bins": 8}],
        "strongest_only": [{"kept": 25, "each": Fact.of("piecewise", bins=40)}],
        "identifier free_text": [columns | {"can_keep": True}],
        "unhelpful_text": [columns | {"setting": "data.types: {k: text}"}],
        "unused disguised_target": [columns | {"evidence": evidence}],
        "disguised_target": [columns | {"evidence": evidence, "drop": "data.drop: [k]", "keep": "data.keep: [k]"}],
        "sentinel": [columns | {"rows": n, "value": v, "setting": "data.missing: [9]"} for v in (-200.0, 999.0)],
        "coded_target": [
            {"columns": [x], "codes": ["-1"], "rows": n, "share": 0.1}
            | dict.fromkeys(("everywhere", "here", "keep"), "data.keep: [k]")
        ],
        "capped_target": [{"columns": [x], "value": 5.00001, "rows": n, "share": 0.05}],
        "thousands": [{"columns": [x], "highest": 998.0, "rows": n, "example": 1.001}],
        "duplicates": [
            {"copies": n, "rows": 9769, "identifiers": identifiers, "can_regroup": can_regroup}
            for identifiers, can_regroup in (([], True), ([], False), (many, True))
        ],
        "absent_class": [{"part": part, "classes": many} for part in ("test", "validation")],
        "small_test": [{"rows": n, "metric": "f1", "reach": 0.1, "margin": 0.05, "relative": r} for r in (True, False)],
        "missing_in_one_class one_to_one same_order": [column | {"target": x}],
        "linear_formula product_formula separating_column": [columns | {"target": x}],
        "strong_column": [columns | {"target": x, "share": 0.996}],
        "likely_leak": [columns | {"target": x, "model": model} for model in ("tree", "linear")],
        "copies groups drift validation_leak possible_groups possible_drift": [
            {"columns": [x], "scores": pair[0], "remedy": pair[1]} for pair in zip(scores, remedies, strict=True)
        ],
        "few_units": [{"count": n, "resampled": resampled} for resampled in RESAMPLED],
        "few_decide": [{"resampled": resampled} for resampled in RESAMPLED],
        "classes_not_evaluated": [{"classes": many}],
        "rare_classes": [{"classes": many, "limit": 10}],
        "constant_gap": [{"unseen_share": 0.0099}],
        "diverged": [{"count": 1, "seeds": 5}],
        "changed_table": [{"then": "44807d9b", "now": "c8c82d28"}],
        "changed_file": [{"file": x, "then": a, "now": b} for a, b in ((True, True), (True, False), (False, True))],
        "changed_named_file": [{"key": x}],
        "changed_key": [{"key": x, "then": values[0], "now": value} for value in values],
    }
    listed = [of(kind, **one) for names, each in by_arguments.items() for kind in names.split() for one in each]
    return [*listed, *remedies, *scores, *values[1:]]


def test_every_kind_is_tried_here_and_every_kind_that_the_code_names_has_words():
    assert {fact.kind for fact in facts("x", 2)} == set(kinds())
    calls = [
        node
        for path in LIBRARY.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Fact.of", "Finding.of")
        if isinstance(node.args[0], ast.Constant)
    ]
    assert len(calls) > 50
    tried = {(fact.kind, name) for fact in facts("x", 2) for name in ("", "limits_result", "stops", *fact.values)}
    assert {
        (call.args[0].value, name or "") for call in calls for name in ("", *(k.arg for k in call.keywords))
    } <= tried


@pytest.mark.parametrize("count", [1, 1234])
def test_each_fact_is_one_line_in_both_languages_and_a_hand_in_gives_no_advice(count):
    for fact in facts("x", count):
        assert Fact.model_validate_json(fact.model_dump_json()) == fact
        console, english, english_draft = str(fact), HAND_IN(fact), DRAFT(fact)
        with using("pt"):
            portuguese, portuguese_draft = HAND_IN(fact), DRAFT(fact)
            assert str(fact) == console
        for text in (console, english, english_draft, portuguese, portuguese_draft):
            assert text and not re.search(r"\n|  |%\(|None", text), fact
        assert "`" not in console
        assert portuguese != english, fact
        assert not re.search(r"\b(the|is|are|was|were|of|and|set)\b", portuguese_draft), fact
        assert "1234" not in english + portuguese and "1,234" not in portuguese, fact
        assert CONFIG_KEY.findall(console) == CONFIG_KEY.findall(english_draft) == CONFIG_KEY.findall(portuguese_draft)
        assert fact.kind in ONLY_AS_ADVICE or not CONFIG_KEY.search(english + portuguese), fact


def test_one_fact_in_full():
    fact = of("duplicates", copies=np.int64(17), rows=9769, identifiers=[], can_regroup=np.True_)
    assert str(fact) == (
        "17 of the 9,769 test rows (0.2%) repeat a training or validation row. If a case was recorded twice, a model "
        "can score by remembering it. To keep equal rows on one side, set split.duplicates: together."
    )
    with using("pt"):
        assert HAND_IN(fact).startswith("17 das 9.769 linhas de teste (0,2%) repetem uma linha de treino")


@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(["<b>", "**", "`", "[a](b)", "|", "%(num)s", "{{ x }}", "\n# ", "_", "a"]), min_size=1))
def test_text_from_the_table_stays_text(pieces):
    for fact in facts("".join(pieces), 2):
        tokens = MarkdownIt().parse(DRAFT(fact))
        assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"], fact
        assert {child.type for child in tokens[1].children} <= {"text", "code_inline"}, fact


def test_every_model_has_a_name_in_both_languages_and_the_teams_own_keeps_its_label():
    task, models = Task(kind="regression", target="y"), [*FAMILIES, "plain_linear", "network", "ensemble"]
    assert len({model_label(model, task) for model in models}) == len(models)
    assert model_label("linear", task) != model_label("linear", Task(kind="binary", target="y"))
    with using("pt"):
        for model in models:
            assert model_name(model, task) in (f"{article} {model_label(model, task)}" for article in "ao")
        assert model_label("random forest", task) == model_name("random forest", task) == "random forest"


@pytest.mark.parametrize("fact", [of("later"), of("empty_rows"), of("empty_rows", rows=1, other=2)], ids=repr)
def test_a_damaged_fact_gets_one_message(fact):
    for words in (str, HAND_IN):
        with pytest.raises(UserError, match=f"kind '{fact.kind}' is damaged"):
            words(fact)


@pytest.mark.parametrize("name", ["format-1-multiclass", "format-1-regression"])
def test_the_sentences_that_release_0_2_stored_are_shown_as_they_were(name):
    path = Path(__file__).parents[1] / "stored" / name / "results.json"
    old, new = json.loads(path.read_bytes()), read_results(path)
    assert old["pipeline"]["findings"]
    pairs = [
        *zip((one["message"] for one in old["pipeline"]["findings"]), new.pipeline.findings, strict=True),
        *zip(old["evaluation"]["caveats"], new.evaluation.caveats, strict=True),
        (old["pipeline"]["task_reason"], new.pipeline.task_reason or ""),
        (old["pipeline"]["encodings"][0]["description"], new.pipeline.encodings[0].description),
    ]
    assert [str(fact) for _, fact in pairs] == [sentence for sentence, _ in pairs]
    assert [model_label(one["settings"]["name"], new.baselines) for one in old["baselines"]["baselines"]] == [
        one["label"] for one in old["baselines"]["baselines"]
    ]
    assert type(new).model_validate_json(new.to_json()) == new


def test_a_stored_finding_keeps_its_kind_and_columns():
    finding = Finding.model_validate({"kind": "likely_leak", "columns": ["a"], "message": "Old.", "stops": True})
    with using("pt"):
        assert (finding.kind, finding.columns, finding.stops, HAND_IN(finding)) == ("likely_leak", ("a",), True, "Old.")
