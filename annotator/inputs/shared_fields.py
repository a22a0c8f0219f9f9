"""Fields that the inputs for vocabularies, keywords and dictionaries share."""

from typing import Any

from rest_framework import serializers as fields

from models_engine.text.tokens import is_blank


class Visible(fields.CharField):
    """Text of which something shows. `missing` is the sentence for when nothing does."""

    def __init__(self, missing: str, **options: Any) -> None:
        messages: Any = dict.fromkeys(("required", "blank", "null"), missing)
        super().__init__(error_messages=messages, **options)

    def to_internal_value(self, data: Any) -> str:
        # A browser sends every line end as CR LF, which would make an untouched text a changed one.
        text = super().to_internal_value(data).replace("\r\n", "\n")
        if is_blank(text):
            self.fail("blank")
        return text


def revision() -> fields.CharField:
    return fields.CharField(
        required=False, max_length=64, help_text="The revision as last seen. If it has changed, nothing is saved."
    )
