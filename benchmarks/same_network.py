"""One configuration on Adult, trained by netgain's peers: the same layers, optimizer, batch and epochs."""

import copy
import warnings
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.tables import new_study, run_quietly
from netgain.data.features import PLAIN, Encoded, load_encoded
from netgain.results.network import NetworkSettings, Objective
from netgain.results.pipeline import PipelineResult
from netgain.task import Task

LOOP, SKORCH, SKLEARN = "the assignment's loop", "skorch", "scikit-learn's MLP"
OBJECTIVE = Objective(loss="bce", loss_reason="task")


def adult() -> tuple[Task, Encoded]:
    with new_study("adult") as config:
        study = run_quietly(config, "00")
        data = load_encoded(study.folder("00"), PLAIN)
        in_memory = Encoded(np.array(data.x_train), data.y_train, np.array(data.x_validation), data.y_validation)
        return study.load(PipelineResult).task, in_memory


def configuration(hidden: tuple[int, ...], learning_rate: float, epochs: int) -> NetworkSettings:
    return NetworkSettings(
        encoding=PLAIN,
        hidden=hidden,
        activation="relu",
        norm="none",
        dropout=0,
        optimizer="adam",
        learning_rate=learning_rate,
        weight_decay=0,
        schedule="constant",
        batch_size=256,
        epochs=epochs,
        patience=epochs,
    )


def sequential(settings: NetworkSettings, inputs: int) -> nn.Sequential:
    sizes = (inputs, *settings.hidden)
    hidden = [module for shape in pairwise(sizes) for module in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*hidden, nn.Linear(sizes[-1], 1))


def column(y: np.ndarray) -> torch.Tensor:
    return torch.tensor(y, dtype=torch.float32)[:, None]


def with_data_loader(settings: NetworkSettings, data: Encoded) -> None:
    model, loss = sequential(settings, data.x_train.shape[1]), nn.BCEWithLogitsLoss()
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate)
    rows = TensorDataset(torch.from_numpy(data.x_train), column(data.y_train))
    loader = DataLoader(rows, settings.batch_size, shuffle=True)
    x_validation, y_validation = torch.from_numpy(data.x_validation), column(data.y_validation)
    lowest, kept = np.inf, model.state_dict()
    for _ in range(settings.epochs):
        for x, y in loader:
            optimizer.zero_grad()
            loss(model(x), y).backward()
            optimizer.step()
        with torch.no_grad():
            if (validation_loss := loss(model(x_validation), y_validation).item()) < lowest:
                lowest, kept = validation_loss, copy.deepcopy(model.state_dict())
    model.load_state_dict(kept)


def with_skorch(settings: NetworkSettings, data: Encoded) -> None:
    from skorch import NeuralNet
    from skorch.helper import predefined_split

    NeuralNet(
        sequential(settings, data.x_train.shape[1]),
        criterion=nn.BCEWithLogitsLoss,
        optimizer=torch.optim.Adam,
        lr=settings.learning_rate,
        batch_size=settings.batch_size,
        max_epochs=settings.epochs,
        iterator_train__shuffle=True,
        train_split=predefined_split(TensorDataset(torch.from_numpy(data.x_validation), column(data.y_validation))),
        verbose=0,
    ).fit(TensorDataset(torch.from_numpy(data.x_train), column(data.y_train)))


def with_sklearn(settings: NetworkSettings, data: Encoded) -> None:
    """It has less to do than the others, as it measures no validation loss."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        MLPClassifier(
            settings.hidden,
            learning_rate_init=settings.learning_rate,
            batch_size=settings.batch_size,
            max_iter=settings.epochs,
            n_iter_no_change=settings.epochs,
            random_state=0,
        ).fit(data.x_train, data.y_train)
