"""What cfpmine does, typed, for the commands and for notebooks alike. Nothing here prints.

values, options   from what users type to typed options
itemsets, rules   from data and options to a stream of answers
run, budget       one source through the firmware, and the miner's settings for that
plan              what fits a board
notebook, results `mine()` and `rules()`, and what they return
"""
