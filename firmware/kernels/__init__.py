"""The source of the hot loops. No board loads it: `make kernels` expands it into viper.

    records, layout     what is where in the miner's memory
    masks, sequences    the loops that many kernels share
    parse/              text to items
    mining/             the window, the tree, addition, deletion and adjustment
    memory/             collecting garbage and moving regions
    query/              finding itemsets, and writing them as text
    alerts/             learning what is usual, and watching for what is not
    board/              sifting a UART's bytes into lines
    modules             which kernels go into which generated module

It is ordinary Python, and the tests run it as it stands, with every access checked.
docs/design.md explains the algorithms, and the few rules that this source follows.
"""
