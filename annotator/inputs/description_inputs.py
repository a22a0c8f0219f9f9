"""What pages and the API accept for tidying descriptions."""

from typing import Any

from annotator.inputs import WordingInput
from annotator.inputs.shared_fields import revision


class Renaming(WordingInput):
    revision = revision()

    def validate(self, attrs: dict[str, Any]) -> Any:
        seen = attrs.pop("revision", None)
        return super().validate(attrs), seen
