"""The baselines, the PyTorch network and its loop, and the from-scratch models."""
