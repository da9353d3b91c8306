"""The program around the miner: console, sensor link, commands and settings.

UART -> Link ------+
                   +-> Loop -> Miner -> commands.report -> Terminal
Terminal -> Inbox -+     `-> commands -> settings
"""
