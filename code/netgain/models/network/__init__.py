"""The bridge to the team's `network.py` and `train.py`. It holds no network and no loop of its own."""
