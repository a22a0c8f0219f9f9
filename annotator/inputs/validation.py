"""Checking input against a serializer, and saying in a sentence what is wrong with it."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from rest_framework import serializers as fields
from rest_framework.exceptions import ErrorDetail

from corpora.errors import Refused
from corpora.plurals import counted
from models_engine.text.tokens import is_blank

_MISSING = ("required", "blank", "null", "empty")
_EXPECTED = {
    fields.IntegerField: "a whole number",
    fields.FloatField: "a number",
    fields.BooleanField: "true or false",
    fields.EmailField: "an email address",
    fields.FileField: "a file",
    fields.ListField: "a list",
    fields.DictField: "an object",
    fields.Serializer: "an object",
}


def valid(kind: type[fields.Serializer], data: Any) -> Any:
    """For a page's form, whose fields are known by their labels."""
    return _checked(kind(data=data), by_label=True)


def valid_for_api(kind: type[fields.Serializer], data: Any, also: Collection[str] = ()) -> Any:
    """A misspelt field would otherwise be ignored, and the request would do something else than was meant."""
    serializer = kind(data=data)
    _refuse_unknown(serializer, data, also)
    return _checked(serializer, by_label=False)


def _refuse_unknown(field: fields.Field, data: Any, also: Collection[str] = ()) -> None:
    if isinstance(field, fields.Serializer) and isinstance(data, Mapping):
        for name in data:
            if name in field.fields:
                _refuse_unknown(field.fields[name], data[name])
            elif name not in also:
                known = f"This takes: {', '.join(field.fields)}." if field.fields else "This takes none."
                raise Refused(f"There is no field “{name[:80]}” here. {known}")
    elif isinstance(field, fields.ListField) and isinstance(data, list):
        for member in data:
            _refuse_unknown(field.child, member)


def _members(field: fields.Field) -> Iterator[fields.Field]:
    yield field
    if isinstance(field, fields.Serializer):
        for member in field.fields.values():
            yield from _members(member)
    elif isinstance(field, fields.ListField | fields.DictField):
        yield from _members(field.child)


def _visible(text: str) -> None:
    if is_blank(text):
        raise fields.ValidationError("", code="invisible")


def _checked(serializer: fields.Serializer, *, by_label: bool) -> Any:
    for field in _members(serializer):
        # Passwords and corrections, which are taken as they are, keep their spaces too.
        if isinstance(field, fields.CharField) and field.trim_whitespace:
            field.validators = [*field.validators, _visible]
    if not serializer.is_valid():
        raise Refused(_first_problem(serializer, serializer.errors, "The request", by_label))
    return serializer.validated_data


def _first_problem(field: Any, errors: Any, name: str, by_label: bool) -> str:
    if isinstance(errors, list):
        return _sentence(field, errors[0], name, by_label)
    key, inner = next(iter(errors.items()))
    if not isinstance(field, fields.Serializer):
        return _first_problem(field.child, inner, name, by_label)
    if member := field.fields.get(key):
        return _first_problem(member, inner, f"“{member.label if by_label else key}”", by_label)
    return _sentence(field, inner[0], name, by_label)


def _sentence(field: Any, error: ErrorDetail, name: str, by_label: bool) -> str:
    stock = {
        code: text
        for kind in reversed(type(field).__mro__)
        if kind.__module__.startswith("rest_framework")
        for code, text in getattr(kind, "default_error_messages", {}).items()
    }
    code, is_list = error.code, isinstance(field, fields.ListField)
    if code == "invisible":
        return f"{name} has only invisible characters."
    if code in ("null_characters_not_allowed", "surrogate_characters_not_allowed"):
        return f"{name} has a character that cannot be stored."
    # The opening of a stock message, before anything is filled in, tells it from one of ours.
    if code not in stock or not error.startswith(str(stock[code]).partition("{")[0]):
        return str(error)
    if code in _MISSING:
        if by_label and (is_list or isinstance(field, fields.FileField | fields.ChoiceField | fields.IntegerField)):
            return "Choose at least one first." if is_list else "Choose one first."
        return f"{name} is needed, and cannot be empty."
    if code in ("min_length", "max_length"):
        size = counted(getattr(field, code), "item" if is_list else "character")
        return f"{name} can have at most {size}." if code == "max_length" else f"{name} needs at least {size}."
    if code in ("min_value", "max_value"):
        return f"{name} must be at {'least' if code == 'min_value' else 'most'} {getattr(field, code):,}."
    if code == "invalid_choice":
        return f"{name} must be one of: {', '.join(map(str, field.choices))}."
    expected = next((words for kind, words in _EXPECTED.items() if isinstance(field, kind)), "")
    return f"{name} must be {expected}." if expected else f"{name} is not written in the expected way."
