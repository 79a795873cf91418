"""Using a finished study: the saved model, predictions and submissions."""
