"""MQTT. Nothing here is loaded until the setting `mqtt` is made, and nothing here ever waits."""

try:
    __import__("socket")
except ImportError:
    raise ValueError("this board has no network; use cfpmine watch --mqtt") from None
