import numpy as np
import pytest

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.config.reading import ReadingConfig
from netgain.data.reading import read_table
from netgain.serving.predictor import Prediction
from netgain.serving.submission import fill_submission

ROWS = "id,x\n7,1\n8,2\n9,3\n"


def prediction(*classes):
    if not classes:
        return Prediction(Task(kind="regression", target="y"), np.array([1.5, 2.5, 3.5]), {}, ())
    task = Task(kind="binary" if len(classes) == 2 else "multiclass", target="y", classes=classes)
    probabilities = {label: np.array([1, 2, 3]) / 10 ** (1 + index) for index, label in enumerate(classes)}
    return Prediction(task, np.array([classes[0], classes[1], classes[-1]], dtype=object), probabilities, ())


@pytest.fixture
def submit(tmp_path):
    def fill(sample, predicted, rows=ROWS, positive=None):
        (tmp_path / "sample.csv").write_text(sample)
        (tmp_path / "rows.csv").write_text(rows)
        config = ReadingConfig(header=True)
        tables = [read_table(name, config, root=tmp_path, every_row=True) for name in ("sample.csv", "rows.csv")]
        frame, _ = fill_submission(*tables, predicted, positive)
        return frame.to_csv(index=False, lineterminator="\n")

    return fill


@pytest.mark.parametrize(
    ("sample", "classes", "expected"),
    [
        ("id,y\n9,0\n7,0\n8,1\n", ("0", "1"), "id,y\n9,1\n7,0\n8,1\n"),
        ("id,y\n9,0.5\n7,0.5\n", ("0", "1"), "id,y\n9,0.03\n7,0.01\n"),
        ("id,y\n9,0.0\n7,0.0\n", ("0", "1"), "id,y\n9,0.03\n7,0.01\n"),
        ("id,y\n9,0.5\n7,0.5\n", ("1", "0"), "id,y\n9,0.3\n7,0.1\n"),  # 0 is the rarer class, but 1 is what is meant
        ("id,y\n9,\n7,\n", ("no", "=1+1"), "id,y\n9,=1+1\n7,no\n"),
        ("Answer,ID\n0,8.0\n0,7.0\n", (), "Answer,ID\n2.5,8.0\n1.5,7.0\n"),
        ("ImageId,Label\n1,0\n2,0\n3,0\n", (), "ImageId,Label\n1,1.5\n2,2.5\n3,3.5\n"),
        ("Key,y\n9,0\n7,0\n8,0\n", (), "Key,y\n9,3.5\n7,1.5\n8,2.5\n"),
        ("y\n0\n0\n0\n", (), "y\n1.5\n2.5\n3.5\n"),
        ("id,c,a,b\n8,1,0,0\n", ("a", "b", "c"), "id,c,a,b\n8,0.002,0.2,0.02\n"),
        ("id,CM7,Cm7,G\n8,0,0,0\n", ("Cm7", "CM7", "G"), "id,CM7,Cm7,G\n8,0.02,0.2,0.002\n"),
        ("id,p_aa,p_Aa,p_AA\n8,0,0,0\n", ("AA", "Aa", "aa"), "id,p_aa,p_Aa,p_AA\n8,0.002,0.02,0.2\n"),
        ("id,CM7\n8,0.5\n", ("Cm7", "CM7"), "id,CM7\n8,0.02\n"),
        ("id,p_very_hot,p_hot\n8,0,0\n", ("hot", "very_hot"), "id,p_very_hot,p_hot\n8,0.02,0.2\n"),
    ],
)
def test_the_sample_decides_columns_order_and_kind_of_answer(submit, sample, classes, expected):
    assert submit(sample, prediction(*classes)) == expected


def test_a_stated_positive_class_is_the_one_whose_probability_is_written(submit):
    assert submit("id,y\n9,0.5\n", prediction("1", "0"), positive="0") == "id,y\n9,0.03\n"
    assert submit("id,y\n9,0.5\n", prediction("cat", "dog"), positive="Cat") == "id,y\n9,0.3\n"


@pytest.mark.parametrize(
    "pair",
    [
        "Sim/Não",
        "SIM/NAO",
        "Si/No",
        "S/N",
        "Oui/Non",
        "Ja/Nein",
        "Да/Нет",
        "是/否",
        "True/False",
        "1/-1",
        "spam/not spam",
    ],
)
def test_the_probability_is_that_of_yes_whichever_class_is_rarer(submit, pair):
    yes, no = pair.split("/")
    assert submit("id,y\n9,0.5\n", prediction(yes, no)) == "id,y\n9,0.3\n"
    assert submit("id;y\n9;0,5\n", prediction(no, yes)) == "id,y\n9,0.03\n"


def test_a_column_named_for_a_class_gets_its_probability(submit):
    assert submit("id,p_cat\n9,0.5\n", prediction("cat", "dog")) == "id,p_cat\n9,0.3\n"


@pytest.mark.parametrize("classes", [("cat", "dog"), ("1", "2"), ("S", "M"), ("F", "M")])
def test_a_probability_of_no_clear_class_is_refused(submit, classes):
    with pytest.raises(UserError, match=rf"data\.positive={classes[0]}"):
        submit("id,y\n9,0.5\n", prediction(*classes))


def test_an_empty_row_keeps_its_place_unless_the_sample_does_not_ask_for_it(submit):
    assert submit("y\n0\n0\n0\n", prediction(), "a,b\n1,2\n,\n3,4\n") == "y\n1.5\n2.5\n3.5\n"
    assert submit("id,y\n9,0\n,\n", prediction(), "id,x\n,\n,\n9,4\n") == "id,y\n9,3.5\n"


def test_ids_that_differ_only_in_case_zeros_or_the_last_of_many_digits_stay_apart(submit):
    for first, second in (("aB", "Ab"), ("007", "7"), ("90071992547409921", "90071992547409922")):
        written = submit(f"id,y\n{second},0\n{first},0\n", prediction(), f"id,x\n{first},1\n{second},2\nz,3\n")
        assert written == f"id,y\n{second},2.5\n{first},1.5\n"


@pytest.mark.parametrize(
    ("sample", "rows", "message"),
    [
        ("id,y\n7,0\n99,0\n", ROWS, "lacks: 'id' '99'"),
        ("id,y\n8,0\n7,0\n", "id,x\n7,1\n7,2\n8,3\n", "more than one row with 'id' '7'"),
        ("key,y\n1,0\n2,0\n", ROWS, "share no column"),
        ("id,p,q\n7,0,0\n", ROWS, "Name that column 'y'"),
    ],
)
def test_a_sample_that_cannot_be_matched_is_refused(submit, sample, rows, message):
    with pytest.raises(UserError, match=message):
        submit(sample, prediction(), rows)
