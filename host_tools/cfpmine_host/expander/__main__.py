"""Write the generated modules."""

from cfpmine_host.expander.modules import GENERATED, generate

for path, text in generate().items():
    (GENERATED / path).parent.mkdir(parents=True, exist_ok=True)
    (GENERATED / path).write_text(text, encoding="utf-8")
