"""URLs, and what Home Assistant is told."""

import json
import re

import pytest
from cfpmine_host.mqtt import Broker, topics
from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

# The options of Home Assistant's MQTT device discovery that we use, from its documentation:
# each short key, with the option's full name, its type, and whether it is required.
DEVICE = {
    "ids": ("identifiers", str, True),
    "name": ("name", str, False),
    "mdl": ("model", str, False),
    "sw": ("sw_version", str, False),
}
ROOT = {
    "dev": ("device", dict, True),
    "o": ("origin", dict, True),
    "cmps": ("components", dict, True),
    "avty_t": ("availability_topic", str, False),
    "qos": ("qos", int, False),
}
ENTITY = {
    "p": ("platform", str, True),
    "uniq_id": ("unique_id", str, True),
    "stat_t": ("state_topic", str, True),
    "name": ("name", str, False),
    "val_tpl": ("value_template", str, False),
    "json_attr_t": ("json_attributes_topic", str, False),
    "dev_cla": ("device_class", str, False),
    "ent_cat": ("entity_category", str, False),
}
PLATFORMS = {
    "binary_sensor": ENTITY,
    "sensor": ENTITY,
    "event": ENTITY | {"evt_typ": ("event_types", list, True)},
}
LONGEST_STATE = 255
RAISED = {"type": "alert", "state": "raised", "change": "more", "items": ["a", "b"], "at": 7}


def expanded(options, schema):
    assert {key for key in schema if schema[key][2]} <= set(options) <= set(schema)
    assert all(isinstance(value, schema[key][1]) for key, value in options.items())
    return {schema[key][0]: value for key, value in options.items()}


def published(outbox):
    return {topic: payload for topic, payload, _ in iter(outbox.letters().__next__, None)}


def states(itemsets, standing):
    """What each entity makes of the payloads, by the template and topic that it was told."""
    outbox = topics.Outbox("pump", "homeassistant", "1.0", 1)
    lines = b"".join(topics.payload({"items": items, "count": 1}) + b"\n" for items in itemsets)
    outbox.put(topics.REPORT, topics.report_payload({"type": "report"}, lines))
    outbox.add({"type": "status", "lost": 3})
    outbox.add({"type": "alerts", "standing": standing})
    outbox.add(RAISED)
    payloads = published(outbox)
    config = json.loads(payloads["homeassistant/device/cfpmine_pump/config"])
    assert payloads[config["avty_t"]] == b"online"
    templates = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
    return {
        name: templates.from_string(entity["val_tpl"]).render(
            value_json=json.loads(payloads[entity["stat_t"]])
        )
        for name, entity in config["cmps"].items()
    }


def test_discovery_has_only_documented_options_and_all_that_are_required():
    topic, payload, is_retained = next(topics.Outbox("pump-2", "ha", "1.0", 1).letters())
    assert is_retained and re.fullmatch(r"ha/device/[a-zA-Z0-9_-]+/config", topic)
    root = expanded(json.loads(payload), ROOT)
    assert expanded(root["device"], DEVICE)["sw_version"] == "1.0" and root["origin"]["name"]
    entities = {
        name: expanded(each, PLATFORMS[each["p"]]) for name, each in root["components"].items()
    }
    assert len({each["unique_id"] for each in entities.values()}) == len(entities)
    assert all("pump-2" in each["unique_id"] for each in entities.values())
    problem = entities["problem"]
    assert (problem["platform"], problem["device_class"]) == ("binary_sensor", "problem")
    assert entities["alert"]["event_types"] == ["raised", "cleared"]


def test_the_templates_make_states_of_the_real_payloads():
    shown = states([["door", "lamp"], ["tap"], ["{{1}}"], ["fourth"]], [RAISED])
    assert json.loads(shown.pop("alert")) == RAISED | {"event_type": "raised"}
    assert shown == {"problem": "ON", "patterns": "door + lamp, tap, {{1}}", "lost": "3"}
    assert {"problem": "OFF", "patterns": "none yet"}.items() < states([], []).items()
    for length in 256, 258, 2000:
        assert len(states([["x" * length]], [])["patterns"]) == LONGEST_STATE


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("mqtt://127.0.0.1", (b"", b"", "127.0.0.1", 1883, "", False)),
        ("MQTTS://me@localhost/pump/", (b"me", b"", "localhost", 8883, "pump", True)),
        ("mqtt://m%40:p@/?:%20é@[::1]:9/a_1", (b"m@", "p@/?: é".encode(), "::1", 9, "a_1", False)),
    ],
)
def test_a_url_is_read(url, parts):
    each = Broker(url)
    assert (each.user, each.password, each.host, each.port, each.name, each.is_secure) == parts


@pytest.mark.parametrize(
    "url",
    "localhost http://me:hunter2@localhost mqtt:// mqtt://me:hunter2 mqtt://me:hunter2%@localhost "
    "mqtt://localhost:0 mqtt://localhost:² mqtt://localhost/a/b mqtt://localhost/+ "
    "mqtt://localhost?hunter2 mqtt://localhost?period=0 mqtt://localhost?discovery=# "
    "mqtt://localhost/é mqtt://localhost?ca=file".split(),
)
def test_a_bad_url_is_refused_and_not_quoted(url):
    with pytest.raises(ValueError) as refusal:
        Broker(url)
    assert "hunter2" not in str(refusal.value) and "localhost" not in str(refusal.value)
