"""Measuring what is usual in the window, and holding each new transaction against that."""
