"""The program around the miner: console, sensor link, commands and settings.

UART -> link -> inbox --+
                        +-> loop -> miner -> output -> terminal
terminal -----> inbox --+     `-> commands -> settings
"""
