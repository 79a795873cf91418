import random
from pathlib import Path

import pytest

from netgain.base.errors import UserError
from netgain.config.deciding import deciding_keys, same_decisions
from netgain.config.loading import load_config, load_study
from netgain.config.schema import Config

MINIMAL = "data:\n  path: t.csv\n  target: y\n"


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_text(text, encoding=encoding)
        return tmp_path / "config.yaml"

    return write


def test_scalars_mean_what_their_key_expects(write):
    config = load_config(write(MINIMAL + "  positive: no\n  drop: 007\nsplit: {test: 1e-1}\nreport:\n"), Config)
    assert (config.data.positive, config.data.drop, config.split.test) == ("no", ("007",), 0.1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_reads_the_same(write, encoding):
    text = MINIMAL + "  positive: é\n"
    assert load_config(write(text.replace("\n", "\r\n"), encoding), Config) == load_config(write(text), Config)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MINIMAL + "serach: {}\n", r"line 4: `serach` is not a key. Did you mean `search`"),
        ("data:\n  path: t.csv\n  traget: y\n", r"line 3: .*Did you mean `data.target`"),
        (MINIMAL + "margin: 1%\n", r"Did you mean `goal.margin`"),
        (MINIMAL + "  target: z\n", r"line 4: `data.target` is given twice \(also on line 3\)"),
        (MINIMAL + "split:\n  test: 20\n", r"line 5: `split.test` must be less than 1, but is '20'"),
        (MINIMAL + "goal: {metric: auc}\n", r"must be one of roc_auc"),
        (MINIMAL + "goal: {margin: -1%}\n", r"not negative"),
        (MINIMAL + "  positive: >50K\n", r"line 4: this is not valid YAML"),
        (MINIMAL + "split: 0.2\n", r"`split` must hold `key: value` pairs"),
        (MINIMAL + "format: 2\n", r"Upgrade netgain"),
        ("data: {target: y}\n", r"`data.path` is required"),
        ("", r"`data` is required"),
        ("a: &a [*a]\n", r"aliases"),
    ],
)
def test_a_mistake_is_named_with_its_place(write, text, message):
    with pytest.raises(UserError, match=message):
        load_config(write(text), Config)


def test_set_reaches_nested_keys_lists_and_names_with_dots(write):
    overrides = ["data.drop=[a, b]", "data.types.emp.var=category", "data.positive=>50K", "seed="]
    config = load_config(write(MINIMAL + "seed: 7\n"), Config, overrides)
    assert (config.data.drop, config.data.types) == (("a", "b"), {"emp.var": "category"})
    assert (config.data.positive, config.seed) == (">50K", 42)


def test_a_mistake_in_set_is_not_blamed_on_the_file(write):
    with pytest.raises(UserError, match=r"^--set: `seed` must be a valid integer"):
        load_config(write(MINIMAL), Config, ["seed=x"])


@pytest.mark.parametrize(
    ("override", "is_draft"),
    [
        ("seed=1", True),
        ("search.configurations=9", True),
        ("seed=42", False),
        ("workers=1", False),
        ("report.title=T", False),
    ],
)
def test_only_a_changed_deciding_key_forces_a_draft(write, override, is_draft):
    assert load_study(write(MINIMAL), [override]).draft is is_draft


def test_paths_and_spelled_out_defaults_decide_nothing(write):
    written = deciding_keys(load_config(write(MINIMAL), Config))
    moved = "data: {path: elsewhere/u.xlsx, target: y}\nsplit: {test: 0.20}\ngoal: {margin: 1.0%}\n"
    assert same_decisions(written, load_config(write(moved), Config))
    assert not same_decisions(written, load_config(write(MINIMAL + "  drop: [a]\n"), Config))


def test_a_transformers_name_decides_and_its_folder_does_not(write):
    path = write(MINIMAL + "features: {transformer: eda.py:build}\n")
    moved, other = (load_study(path, [f"features.transformer={name}"]) for name in ("a/eda.py:build", "eda.py:other"))
    assert (moved.draft, moved.other_files, other.draft) == (False, True, True)


def test_a_study_may_be_named_from_the_home_folder(write, monkeypatch):
    monkeypatch.setenv("HOME", str(write(MINIMAL).parent))
    assert load_study(Path("~/config.yaml")).config.data.target == "y"


def test_a_character_that_no_path_can_hold_is_refused(write):
    with pytest.raises(UserError, match="line 4: a backslash"):
        load_study(write(MINIMAL + 'output: {figures: "out\\0"}'))


def test_a_mutated_config_loads_or_gives_a_message(tmp_path, request):
    original = (request.config.rootpath / "config.yaml").read_bytes()
    rng, outcomes = random.Random(0), set()
    for _ in range(400):
        mutated = bytearray(original)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(mutated))
            mutated[start : start + rng.choice([0, 1, 8])] = rng.choices(b"{}[]:,&*!|>'\"%@-?#\n\t \0\xff9.e", k=2)
        (tmp_path / "config.yaml").write_bytes(mutated)
        try:
            outcomes.add(type(load_config(tmp_path, Config)))
        except UserError:
            outcomes.add(UserError)
    assert outcomes == {Config, UserError}
