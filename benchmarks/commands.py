"""How long do the commands take on a large and a tiny table, start-up included?"""

from functools import partial
from statistics import median

import pandas as pd
import yaml

from benchmarks.options import Options
from benchmarks.peers import run_peer
from benchmarks.tables import find, new_study
from benchmarks.timing import Cost, netgain_command, python_command
from netgain.base.console import say, say_table
from netgain.config.loading import load_study
from netgain.config.study import SCRIPTS

WHOLE = "the whole study"
RUN = "import sys, netgain; netgain.open(sys.argv[1]).run()"
PREDICT = "import sys, netgain, pandas; netgain.load(sys.argv[1]).predict(pandas.read_csv(sys.argv[2]))"


def main(options: Options) -> None:
    for table in ("adult", "glass"):
        repeats = [session(table, options) for _ in range(options.repeats)]
        seconds = {name: median(each[name].seconds for each in repeats) for name in repeats[0]}
        rows = [
            [name, f"{seconds[name]:.2f}", f"{max(each[name].gigabytes for each in repeats):.2f}"] for name in seconds
        ]
        say_table([table, "seconds", "GB"], rows)
        if options.slow:
            say(f"  The whole study is {seconds['mljar'] / seconds[WHOLE]:.2f} times as fast as mljar's Explain run.")


def session(table: str, options: Options) -> dict[str, Cost]:
    """What a user does with a new study, in order."""
    with new_study(table) as config:
        command, study = partial(netgain_command, config=config), load_study(config)
        costs = {WHOLE: command("run")}
        if options.slow:
            costs["mljar"] = Cost(run_peer("mljar", options.peers_python, study)[1], float("nan"))
        costs["nothing to do"] = command("run")
        costs["a config mistake"] = command("run", "--set", "search.configuration=8", status=2)
        with study.notes_path.open("a", encoding="utf-8") as notes:
            notes.write("\nOne more sentence.\n")
        costs["after editing the notes"] = command("run")
        pd.read_csv(str(find(table)), nrows=10_000).to_csv(rows := config.with_name("new.csv"), index=False)
        predict = partial(command, "predict", rows, "--out", config.with_name("predicted.csv"))
        costs["predict, up to 10,000 rows"] = predict()
        costs["the same with the network"] = predict("--model", "network")
        costs["save"] = command("save", config.with_name("model.netgain"))
        costs["Python: open and run, with nothing to do"] = python_command("-c", RUN, study.root)
        costs["Python: load and predict"] = python_command("-c", PREDICT, config.with_name("model.netgain"), rows)
        (comparison := config.with_name("comparison")).mkdir()
        table_keys = yaml.safe_load(config.read_text())["data"]
        keys = {"folds": 5, "tables": {table: table_keys}, "models": {"naive_bayes": {}, "boosting": {}}}
        (comparison / "config.yaml").write_text(yaml.safe_dump({"compare": keys}))
        costs["compare, with four models in 5 folds"] = netgain_command("compare", config=comparison)
        (course := config.with_name("course")).mkdir()
        (course / "mkdocs.yml").write_text("site_name: Course\n")
        costs["export"] = command("export", course)
        costs["verify"] = command("verify")
        (study.root / "code").mkdir()
        (study.root / "code" / "network.py").write_text((SCRIPTS / "network.py").read_text() + "\n# An edit.\n")
        costs["from an edit of network.py to its curves"] = command("run", "03")
    return costs
