"""What pages and the API accept. Both validate with these, and pass the result to the same services."""

from typing import Any

from rest_framework import serializers as fields

from corpora.errors import Refused
from corpora.models import Kind
from corpora.services.descriptions import Wording
from corpora.services.search import Search

LARGEST = 2**31 - 1


def number(**options: Any) -> fields.IntegerField:
    """An id or an offset."""
    return fields.IntegerField(min_value=0, max_value=LARGEST, **options)


def optional_number() -> fields.IntegerField:
    return number(required=False, allow_null=True)


def optional_text(longest: int = 200) -> fields.CharField:
    return fields.CharField(required=False, allow_blank=True, max_length=longest)


def pair(**options: Any) -> fields.ListField:
    """[start, end]"""
    return fields.ListField(child=number(), min_length=2, max_length=2, **options)


def first_problem(errors: Any, path: str = "") -> str:
    if isinstance(errors, dict):
        name, inner = next(iter(errors.items()))
        return first_problem(inner, path if name == "non_field_errors" or isinstance(name, int) else name)
    if isinstance(errors, list):
        return first_problem(next(filter(None, errors)), path)
    return f"{path.replace('_', ' ').capitalize()}: {errors}" if path else str(errors)


def valid(kind: type[fields.Serializer], data: Any) -> Any:
    serializer = kind(data=data)
    if not serializer.is_valid():
        raise Refused(first_problem(serializer.errors))
    return serializer.validated_data


class NewCorpus(fields.Serializer):
    name = fields.CharField(max_length=200)
    about = optional_text(2000)


class CorpusChange(fields.Serializer):
    name = fields.CharField(max_length=200, required=False)
    about = optional_text(2000)
    threshold = fields.FloatField(min_value=0, max_value=1, required=False)


class Commentary(fields.Serializer):
    documents = fields.ListField(child=number(), allow_empty=False)
    candidates = fields.ListField(child=fields.CharField(), allow_empty=False)
    nothing_else = fields.BooleanField(default=False)


class WordingInput(fields.Serializer):
    id = optional_number()
    label = optional_text(10_000)  # type: ignore[assignment]
    triple = fields.ListField(child=fields.CharField(max_length=500), required=False, allow_null=True, max_length=3)

    def validate(self, attrs: dict[str, Any]) -> Wording:
        return Wording(**attrs)


class AnnotationChange(fields.Serializer):
    span = pair(required=False)
    wording = WordingInput(required=False)
    dictionary = optional_number()
    commentator = optional_text()
    date = optional_text()
    lemma = pair(required=False, allow_null=True)
    version = number(required=False, help_text="The version of the text that the offsets refer to.")
    revision = number(required=False, help_text="The annotation's revision as last seen.")


class NewAnnotation(AnnotationChange):
    document = number()
    kind = fields.ChoiceField(Kind.choices)
    reading = fields.BooleanField(default=False, help_text="Let the reviewed mark follow.")
    revision = None  # type: ignore[assignment]


class Revision(fields.Serializer):
    revision = number(required=False)


class Split(Revision):
    at = number()


class Attribution(fields.Serializer):
    annotations = fields.ListField(child=number(), required=False, max_length=5000)
    document = optional_number()
    commentator = optional_text()
    date = optional_text()


class AnnotationFilters(fields.Serializer):
    document = optional_number()
    kind = fields.ChoiceField(Kind.choices, required=False, allow_blank=True)
    description = optional_number()
    commentator = optional_text()
    date = optional_text()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value}


class Verdict(fields.Serializer):
    verdict = fields.ChoiceField(["accept", "reject"])
    tokens = fields.ListField(child=fields.CharField(), help_text="The suggestions' tokens.")
    span = pair(required=False, help_text="Accept with these bounds instead.")
    wording = WordingInput(required=False, help_text="Accept with this description instead.")
    dictionary = number(required=False, help_text="Accept with this dictionary instead.")
    reading = fields.BooleanField(default=False, help_text="Let the reviewed mark follow.")


class Progress(fields.Serializer):
    complete = fields.BooleanField(required=False, allow_null=True, default=None)
    reviewed_up_to = number(required=False)
    version = number(required=False)


class Target(fields.Serializer):
    """The thing to merge into, or the document to refer to."""

    id = number()


class SearchInput(fields.Serializer):
    text = fields.CharField(max_length=150)
    within = fields.ChoiceField(["base", "commentary"], required=False, allow_blank=True)
    description = optional_number()
    document = optional_number()

    def validate(self, attrs: dict[str, Any]) -> Search:
        return Search(**attrs)


class Cursor(fields.Serializer):
    after = fields.RegexField(r"^\d{1,9}-\d{1,9}$", default="0-0")

    def validate(self, attrs: dict[str, Any]) -> tuple[int, ...]:
        return tuple(map(int, attrs["after"].split("-")))


class Places(fields.Serializer):
    places = fields.ListField(child=fields.RegexField(r"^\d{1,9}:\d{1,9}:\d{1,9}$"), allow_empty=False, max_length=5000)

    def validate(self, attrs: dict[str, Any]) -> list[tuple[int, tuple[int, int]]]:
        """Each place is "document:start:end"."""
        numbers = (map(int, place.split(":")) for place in attrs["places"])
        return [(document, (start, end)) for document, start, end in numbers]


class Offset(fields.Serializer):
    at = number()


class Selection(fields.Serializer):
    start = number()
    end = number()

    def validate(self, attrs: dict[str, Any]) -> tuple[int, int]:
        return attrs["start"], attrs["end"]
