"""Made-up lines in the styles that sketches print, and what they mean under one description."""

DESCRIPTION = {
    "input": "readings",
    "columns": "temp,door",
    "levels": {"temp": (18, 22), "Soil_humidity": (40, 60), "code": "text", "millis": "ignore"},
}

# Each is the transaction `door temp=mid`.
SAME = [
    "temp=21.5 door=1 pir=0",
    "temp:21.5,door:1",
    "temp: 21.5, door: on",
    "temp = 21.5C door = true",
    '{"temp":21.5,"door":true,"pir":false}',
    "21.5,1",
    "21.5\t1",
    "21.5 °C; ON;",
    '"21.5","yes"',
    "temp=21.5°C door=YES millis=10:00",
    "temp=2.15e1 C door",
    "temp:21.5 door:1.00 pir:0.0",
    "temp: 21.5 *C\tdoor:\t1 | pir: Off",
    "temp: 21.5 degrees C door: 1",
    "door: 1  temp: 21.5 Celsius",
    ">temp:21.5door:1",
    "{'temp': 21.5, 'door': True, 'millis': 1234}",
    '{ "temp" : "21.5 C", "door" : "on" }',
    "temp=mid door=1",
]

# A line, its items or None if it is no transaction, and how many of its values are left out.
VARIED = [
    ("-", "", 0),
    ("# temp=1", None, 0),
    ("door=0", "", 0),
    ("mode=eco code=93 code=0", "code=0 code=93 mode=eco", 0),
    ("Soil humidity: 61% Mode: eco plus", "Mode=eco_plus Soil_humidity=high", 0),
    ("Soil humidity:12Soil pump activated", "Soil_humidity=low Soil_pump_activated", 0),
    ("mode: eco temp: -3", "mode=eco temp=low", 0),
    ('{"air temp":1,"mode":"a, \\"b\\""}', 'air_temp mode=a__\\"b\\"', 0),
    ("30,open", "door=open temp=high", 0),
    ("temp=nan door=1", "door", 1),
    ("temp=ovf hum=NaN volts=-inf door=1", "door", 3),
    ("temp=21,5 door=1", "door", 1),
    ("temp: nan °C door: 1", "door", 1),
    ("temp= door=1", "door", 1),
    ("temp: door: 1", "door", 1),
    ("temp=fault door=1 pir=?", "door", 2),
    ("hum=45.2 people=2 id=0x01 level=-1 door=1", "door", 4),
    ("10:00:01.5 -> temp=30", "temp=high", 1),
    ("Up: 0:1temp: 30", "temp=high", 1),
    ('{"time":"2024-03-14T10:00:01Z","xyz":[1,1],"in":{"temp":1},"a":null,"door":1}', "door", 4),
    (",1", "door", 1),
    ("temp=nan", None, 1),
    ("temp,door", None, 1),
    ("21.5", None, 1),
    ("21,5,1", None, 1),
    ("Failed to read from the sensor!", None, 1),
]

LONG = " ".join(f"switch_number_{number}=1" for number in range(30)) + " temp=30"
