"""Answers: what a report promises, and its itemsets."""
