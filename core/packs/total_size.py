"""The limits on all the files together, held before much work is spent on them."""

from melthoen.core.diagnostics.errors import PackError, refuse
from melthoen.core.packs import limits
from melthoen.core.packs.files import is_rules
from melthoen.core.packs.yaml_nodes import parse
from melthoen.grammar.positions import Source


class TotalSize:
    def __init__(self) -> None:
        self.size = self.values = 0

    @property
    def exceeded(self) -> bool:
        return self.size > limits.TOTAL_BYTES or self.values > limits.TOTAL_VALUES

    def add(self, source: Source) -> None:
        """Count a file. Until there is much text there cannot be many values, so none is parsed."""
        self.size += len(source.text)
        if self.size > limits.TOTAL_BYTES:
            most = limits.TOTAL_BYTES // 1_000_000
            refuse(source.name, f"the packs come to more than {most} MB, which is the limit")
        if self.size > 2 * limits.TOTAL_VALUES and not is_rules(source.name):
            try:
                self.values += parse(source).size
            except PackError:  # loading reports it
                self.values += min(len(source.text) // 2, limits.VALUES)
        if self.exceeded:
            most = limits.TOTAL_VALUES
            refuse(source.name, f"the packs come to more than {most:,} values, which is the limit")
