"""The bytes in a cell, which holds an item, a link or a count of lines.

The kernels are built twice. Boards use these narrow cells. The build sets CELL to 4 for the
wide form, which a computer uses for large budgets and long windows.
"""

CELL = 2
