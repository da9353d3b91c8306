"""Finding itemsets in the tree or in the window, and writing them as text."""
