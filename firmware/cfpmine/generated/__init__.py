# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
