"""Expands firmware/kernels into the viper modules of firmware/cfpmine/generated.

Viper inlines nothing, folds no constant across modules and optimises nothing, so this does:

    source      imports the kernels' source, for one width of cell
    expand      makes one flat function of a kernel, with `returns` for its helpers' exits
    temporaries removes variables that only carry a value to the next statement
    registers   gives the busiest variables the few registers that viper has
    simplify    folds constants, and picks the spelling that viper compiles best
    modules     writes the files

Run `python -m cfpmine_host.expander` to write them.
"""
