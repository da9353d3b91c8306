"""The program around the miner. Each of these layers knows only those below it.

loop
commands, reports
services            each loaded only when it is on; see service.py
station, budget     the miner, the link and the timers that the settings describe
console, link       the two inboxes
hardware, settings
"""
