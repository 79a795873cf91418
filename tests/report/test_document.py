"""The report of each kind of task, from a table whose names try to be markup."""

import re
import shutil

import pandas as pd
import pytest
import yaml
from playwright.sync_api import sync_playwright

NAMES = {"a": "<b>bold</b>", "b": "$x$ | {{ 7*7 }}", "c": '--8<-- "é.txt"\nnext', "colour": "=1+1", "y": "<i>y</i>"}
LEVELS = {"red": "<script>document.title='ran'</script>", "green": "![x](y) `z`", "yes": "<u>$yes$</u>", "low": "_|_"}

pytestmark = pytest.mark.xdist_group("document")


@pytest.fixture(scope="module", params=["binary", "multiclass", "regression"])
def study(request, tmp_path_factory, study_at, table_of):
    table = table_of(request.param, rows=400).astype({"y": object}).replace(LEVELS).rename(columns=NAMES)
    study = study_at(tmp_path_factory.mktemp(request.param), table, data={"target": NAMES["y"]})
    study.netgain("run")
    return study


def test_the_report_has_the_hand_in_format(study):
    _, front, body = study.report().split("---\n", 2)
    assert list(yaml.safe_load(front)) == ["project", "dataset", "team", "ai_use"]
    headings = re.findall(r"^## (.*)", body, re.MULTILINE)
    assert [heading[0] for heading in headings] == [*"01234567R"]
    rows = re.findall(r"^\| (\d) \| [^|]+ \| ([^|]+) \|$", body.partition("## Results summary")[2], re.MULTILINE)
    assert [number for number, value in rows if value.strip()] == list("12345678")


def test_figures_are_numbered_in_reading_order_and_each_is_discussed(study):
    report = study.report()
    shown = re.findall(r"!\[Figure (\d+)\]\((.*?fig(\d+)-.*?)\)", report)
    assert [int(number) for number, _, _ in shown] == list(range(1, len(list(study.root.glob("figures/*"))) + 1))
    for number, link, in_name in shown:
        assert int(in_name) == int(number)
        assert (study.report_file("index.md").parent / link).is_file()
        assert re.search(rf"(?<![\[*])Figure {number}\b", report)


def test_the_public_files_agree_with_each_other(study):
    results = study.results()
    split = pd.read_csv(study.root / "artifacts/00_pipeline/split.csv")
    predictions = pd.read_csv(study.root / "artifacts/05_evaluation/predictions.csv")
    assert split.part.value_counts().to_dict() == results["rows"]
    seeds = [f"{name}_{seed}" for name in ("boosting", "network") for seed in (1, 2)]
    assert list(predictions) == ["row", "actual", "dummy", "linear", "boosting", "network", *seeds]
    assert sorted(predictions.row) == sorted(split.row[split.part == "test"])
    sign = -1 if results["metric"] == "mae" else 1
    for name, gap in results["gaps"].items():
        assert gap["mean"] == pytest.approx(sign * (results["test"]["network"]["mean"] - results["test"][name]["mean"]))
    assert str(study.root) not in study.report_file("results.json").read_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser_images_load_text_stays_text_and_a_phone_needs_no_panning(study, tmp_path):
    alone = shutil.copy(study.report_file("report.html"), tmp_path / "alone.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(alone.as_uri())
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(study.root.glob("figures/*")))
        assert min(widths) > 0
        assert page.locator("main :is(b, i, u, script)").count() == 0
        text = page.inner_text("main")
        assert all(" ".join(name.split()) in text for name in NAMES.values())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert (
            page.evaluate("[...document.querySelectorAll('nav a')].filter(a => document.querySelector(a.hash)).length")
            == 9
        )
