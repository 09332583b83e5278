"""What earlier runs found out, so that a run can be stopped, narrowed or repeated cheaply."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any


class Journal:
    """Tables of facts in a file that only grows. The last line about a key counts."""

    def __init__(self, path: Path) -> None:
        self.tables: dict[str, dict[str, Any]] = defaultdict(dict)
        self.file = path.open("a", buffering=1)
        for table, key, value in map(json.loads, path.read_text().splitlines()):
            self.tables[table][key] = value

    def __getitem__(self, table: str) -> dict[str, Any]:
        return self.tables[table]

    def note(self, table: str, key: str, value: object) -> None:
        self.tables[table][key] = value
        self.file.write(json.dumps([table, key, value]) + "\n")
