"""MQTT. Nothing here is loaded until the setting `mqtt` is made, and nothing here ever waits."""
