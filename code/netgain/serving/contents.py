"""What a saved model holds, in words, for whoever hands it on or receives it."""

import json

from netgain.base.phrases import listed, quoted
from netgain.data.encodings import TargetMean
from netgain.evaluation.conformal import RESIDUALS
from netgain.evaluation.predictions import NETWORK
from netgain.serving.saved_model import SavedModel


def describe_contents(saved: SavedModel) -> tuple[str, ...]:
    """From the files themselves, none of which is run."""
    card, folder = saved.card, saved.folder
    descriptions = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("[bn]*.json"))}
    copies = {name: about["code"] for name, about in descriptions.items() if about.get("code")}
    code = [name for copy in copies.values() for name in copy["files"]]
    team = [path for path in sorted(saved.unpacked.glob("team/**/*")) if path.is_file()] if saved.unpacked else []
    code += [path.name for path in team if path.suffix == ".py"]
    data_files = [path.name for path in team if path.suffix != ".py" and path.stat().st_size]

    lines = [
        f"It predicts {card.task.target} from {quoted(saved.schema.names, 10)}. Its models are "
        f"{listed(card.thresholds)}; the default is {card.ship}.",
        "Of the training data it holds the columns' names, every category's levels, the frequent words of any text, "
        "statistics such as means and quantiles, and the fitted parameters. Single values can show in these.",
    ]
    encodings = [encoding for features in saved.stored_features for encoding in features.encodings.values()]
    blocks = [block for encoding in encodings for block in encoding.blocks if isinstance(block, TargetMean)]
    if averaged := [name for name in saved.schema.names if any(block.source.column == name for block in blocks)]:
        lines.append(
            f"It holds the mean target for each value of {quoted(averaged, 10)}. For a value that only one row has, "
            "that gives away the row's target, or its rank."
        )
    if (folder / RESIDUALS).exists():
        lines.append(
            "For intervals it holds the validation errors' sizes, sorted. The target's values can show in them."
        )
    if (folder / ("train" if card.format == 1 else "rows")).exists():
        lines.append(
            "It holds the training and validation rows themselves, with their targets, as a transformer or a "
            "from-scratch baseline is fitted again from them."
        )
    elif set(copies) <= {NETWORK}:
        lines.append("It holds no rows of the table.")
    if set(copies) - {NETWORK}:
        lines.append(
            "It holds the team's own baselines as pickles, which run code when used and may hold training rows."
        )
    if data_files:
        lines.append(f"It holds {listed(data_files)} whole, with any test rows in it, as the transformer reads that.")
    if code:
        lines.append(
            f"It holds code that will run when its model predicts: {listed(dict.fromkeys(code))}. Use such a file only "
            "if you trust whoever made it."
        )
    return tuple(lines)
