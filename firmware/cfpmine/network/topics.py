"""What goes to a broker, under which topics, and in what order. docs/mqtt.md is the reference.

The host tools publish and read with this too, so it imports nothing of ours.
"""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    Fields = Mapping[str, object]
    Letter = tuple[str, bytes, bool]  # A topic, a payload, and whether the broker retains it.

ROOT = "cfpmine"
AVAILABILITY = "availability"
STATUS = "status"
REPORT = "report"
PROBLEM = "problem"
ALERT = "alert"
ONLINE = b"online"
OFFLINE = b"offline"
REPORT_START = b'{"itemsets":['

# Home Assistant's device discovery, with its short keys. As text it takes least heap. It is
# completed by putting the board's topic for ~, its name for ^ and the version for $.
_DISCOVERY = (
    '{"dev":{"ids":"cfpmine_^","name":"^","mdl":"cfpmine","sw":"$"},"o":{"name":"cfpmine"},'
    '"avty_t":"~availability","qos":1,"cmps":{'
    '"problem":{"p":"binary_sensor","uniq_id":"cfpmine_^_problem","dev_cla":"problem",'
    '"stat_t":"~problem","json_attr_t":"~problem",'
    "\"val_tpl\":\"{{'ON' if value_json.standing else 'OFF'}}\"},"
    '"alert":{"p":"event","uniq_id":"cfpmine_^_alert","name":"Alert","stat_t":"~alert",'
    '"evt_typ":["raised","cleared"],'
    '"val_tpl":"{{dict(value_json,event_type=value_json.state)|tojson}}"},'
    '"patterns":{"p":"sensor","uniq_id":"cfpmine_^_patterns","name":"Patterns",'
    '"stat_t":"~report","json_attr_t":"~report",'
    "\"val_tpl\":\"{{value_json.itemsets[:3]|map(attribute='items')|map('join',' + ')"
    "|join(', ')|truncate(255,true,'...',0) or 'none yet'}}\"},"
    '"lost":{"p":"sensor","uniq_id":"cfpmine_^_lost","name":"Lost lines","ent_cat":"diagnostic",'
    '"stat_t":"~status","val_tpl":"{{value_json.lost}}"}}}'
)


def topic(name: str, kind: str) -> str:
    return f"{ROOT}/{name}/{kind}"


def payload(fields: "Fields") -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def report_payload(header: "Fields", lines: bytes) -> bytes:
    """One object: the console's itemset lines as its list `itemsets`, and the header's fields."""
    return REPORT_START + b",".join(map(report_entry, lines.splitlines())) + report_end(header)


def report_entry(line: bytes) -> bytes:
    return line.replace(b'"type":"itemset",', b"")


def report_end(header: "Fields") -> bytes:
    return b"]," + payload(header)[1:]


def problem(standing: "Sequence[Fields]") -> "Fields":
    return {"type": "alerts", "standing": standing}


def connected(broker: object, name: str) -> "dict[str, str]":
    """The event for the console."""
    return {"type": "event", "event": "mqtt", "message": f"publishing to {broker} as {name}"}


class Outbox:
    """What one board has for the broker: its alerts in order, and the latest of all else."""

    def __init__(self, name: str, discovery: str, version: str, most_alerts: int) -> None:
        self.name, self.client = name, f"{ROOT}-{name}"
        self.will = topic(name, AVAILABILITY), OFFLINE
        self.alerts: list[bytes] = []  # Those that the broker has not acknowledged.
        self.dropped = 0
        self._discovery, self._version, self._most_alerts = discovery, version, most_alerts
        self._latest = {AVAILABILITY: ONLINE}
        self._due: list[str] = []

    def add(self, message: "Fields") -> None:
        """Take a line of the console's, if it is of a type that is published."""
        kind = message["type"]
        if kind == "alert":
            if [content := payload(message)] != self.alerts[-1:]:  # One may be heard twice.
                self.alerts.append(content)
            if len(self.alerts) > self._most_alerts:
                self.alerts.pop(0)
                self.dropped += 1
        elif kind == "alerts":
            self.put(PROBLEM, payload(message))
        elif kind == "status":
            self.put(STATUS, payload(dict(message, dropped_alerts=self.dropped)))

    def put(self, kind: str, content: bytes) -> None:
        """Only news is sent, and every status, which is what keeps a connection alive."""
        if kind not in self._due and (kind == STATUS or content != self._latest.get(kind)):
            self._due.append(kind)
        self._latest[kind] = content

    def withdraw(self, kind: str) -> None:
        self._latest.pop(kind, None)
        self._due = [each for each in self._due if each != kind]

    def letters(self) -> "Iterator[Letter | None]":
        """All for one connection, with None while nothing is due.

        Ask for the next only once the broker has acknowledged the last. Each connection begins
        with everything that is retained, since a broker that has restarted may have forgotten it.
        """
        self._due = [kind for kind in self._latest if kind != AVAILABILITY]
        if self._discovery:
            yield self._announcement()
        yield self._retained(AVAILABILITY)
        while True:
            if self.alerts:
                alert = self.alerts[0]
                yield topic(self.name, ALERT), alert, False
                if self.alerts[0] is alert:
                    self.alerts.pop(0)
            else:
                yield self._retained(self._due.pop(0)) if self._due else None

    def _retained(self, kind: str) -> "Letter":
        return topic(self.name, kind), self._latest[kind], True

    def _announcement(self) -> "Letter":
        name = self.name
        text = _DISCOVERY.replace("~", topic(name, "")).replace("^", name)
        content = text.replace("$", self._version).encode()
        return f"{self._discovery}/device/{ROOT}_{name}/config", content, True
