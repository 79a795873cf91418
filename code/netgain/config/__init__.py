"""The keys of `config.yaml`, and how the file is read."""
