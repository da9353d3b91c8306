"""A simulated pump whose flow follows it, among sensors that have nothing to do with either."""

from oracle import Dice


def pump_lines(seed, count, fault=None):
    """With the fault "reversed", each item is as common as ever, but flow comes with no pump."""
    dice = Dice(seed)
    lines = []
    for _ in range(count):
        is_on = dice.below(100) < 50
        flows = not is_on if fault == "reversed" else is_on
        names = ["pump"] * is_on + ["flow=high" if flows else "flow=low"]
        names += [name for name, share in (("door", 10), ("fan", 50)) if dice.below(100) < share]
        lines.append(names + ["mains"] * (fault != "dark"))
    return lines


def told(events):
    """The alerts among `events`, each as its state, change and items."""
    alerts = [event for event in events if event["type"] == "alert"]
    return [" ".join([alert["state"], alert["change"]] + alert["items"]) for alert in alerts]
