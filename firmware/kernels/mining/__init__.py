"""Sliding the window, and keeping the tree of closed itemsets up to date."""
