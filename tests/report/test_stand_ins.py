"""A name that the figures' font cannot draw gets a stand-in, which the caption explains."""

import re

from netgain.config.loading import load_study
from netgain.report import style
from netgain.report.document import render_markdown
from netgain.report.results import Results


def test_only_names_that_would_be_boxes_are_replaced_and_each_figure_counts_anew():
    with style.blank_figure("Figure 1. Scores on 住宅") as figure:
        shown = [style.short(name) for name in ("São Paulo", "Москва", "พื้นที่", "क्षेत्र m²", "พื้นที่", "住宅")]
        assert shown == ["São Paulo", "Москва", "[2]", "[3]", "[2]", "[1]"]
        assert figure.get_suptitle() == "Figure 1. Scores on [1]"
    with style.blank_figure("Figure 2"):
        style.short("면적")
        assert style.stand_ins() == {"면적": "[1]"}


def test_a_caption_explains_the_stand_ins_of_its_own_figure(finished):
    written = finished.report_file("results.json").read_text(encoding="utf-8")
    results = Results.model_validate_json(written.replace('"colour"', '"颜色"'))
    report = render_markdown(results, load_study(finished.root))
    assert re.search(r"What each column says about the target.*1\] stands for `颜色`\.\n", report)
    assert not re.search(r"The baselines on validation\..*stands for", report)
