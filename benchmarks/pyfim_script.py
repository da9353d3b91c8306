"""What a user of pyfim would write: python pyfim_script.py FILE PERCENT eclat|fpgrowth

It does the job of `cfpmine mine FILE --format jsonl`, except that it neither checks its input
nor sorts the names in an itemset.
"""

import json
import sys

import fim

path, percent, algorithm = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    transactions = [line.split() for line in file]
found = getattr(fim, algorithm)(transactions, target="c", supp=float(percent))
sys.stdout.write(
    "".join(
        f'{{"type":"itemset","items":{json.dumps(items)},"count":{count}}}\n'
        for items, count in found
    )
)
