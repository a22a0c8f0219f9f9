"""Saving a form of details without overwriting what someone else has changed since it was shown."""

from typing import Any

from django.db.models import Model

from corpora.errors import Conflict

_SPOKEN = {"base": "base text", "about": "text about the corpus"}


def edited(row: Model, values: dict[str, Any], seen: dict[str, Any] | None) -> dict[str, Any]:
    """The values that their author has changed from what they saw. It locks the row, and reads it again."""
    row.refresh_from_db(from_queryset=type(row)._base_manager.select_for_update())
    values = dict(values)
    for name in sorted(values.keys() & (seen := seen or {}).keys()):
        was, typed = _as_in_a_form(seen[name]), _as_in_a_form(values[name])
        if typed == was:
            del values[name]
        elif _as_in_a_form(row.serializable_value(name)) not in (was, typed):
            raise _changed_meanwhile(row, name, values[name])
    return values


def _as_in_a_form(value: Any) -> str:
    """A field of one line changes the white space in what it is given."""
    return " ".join(str(value or "").split())


def _changed_meanwhile(row: Model, name: str, typed: Any) -> Conflict:
    now, what = getattr(row, name), _SPOKEN.get(name, name)
    change = f"changed the {what} to “{now}”" if now else f"removed the {what}"
    yours = f" Yours is “{typed}”." if typed and name != "base" else ""
    return Conflict(f"Not saved: someone has {change} since you opened this page.{yours} Reload it to choose.")
