"""Answers that follow from a report's closed itemsets: maximal ones, all frequent ones, rules."""
