from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs import dictionary_inputs
from corpora.formats.edition import EntryData
from corpora.models import Dictionary, Entry, Reference
from corpora.services.dictionaries import dictionaries, lookup


class Dictionaries(CorpusView):
    @endpoint("List dictionaries", lists=outputs.Dictionary)
    def get(self) -> QuerySet[Dictionary]:
        return self.access.corpus.dictionaries.all()

    @endpoint("Start a dictionary", body=dictionary_inputs.Name, returns=outputs.Dictionary, status=201)
    def post(self, data: dict[str, Any]) -> Dictionary:
        return dictionaries.named(self.access, data["name"])


class OneDictionary(CorpusView):
    @endpoint("Rename a dictionary", body=dictionary_inputs.Name)
    def patch(self, data: dict[str, Any], pk: int) -> None:
        dictionaries.rename(self.access, dictionaries.get(self.access, pk), data["name"])

    @endpoint("Delete a dictionary")
    def delete(self, pk: int) -> None:
        dictionaries.delete(self.access, dictionaries.get(self.access, pk))


class EditableEntry(outputs.Entry):
    revision = serializers.SerializerMethodField()

    class Meta(outputs.Entry.Meta):
        fields = [*outputs.Entry.Meta.fields, "revision"]

    def get_revision(self, row: Entry) -> str:
        return dictionaries.revision_of(row)


class Browse(serializers.Serializer):
    start = inputs.optional_text()


class Entries(CorpusView):
    @endpoint("Browse a dictionary from a headword on", query=Browse, lists=EditableEntry)
    def get(self, data: dict[str, Any], pk: int) -> QuerySet[Entry]:
        return dictionaries.browse(dictionaries.get(self.access, pk), **data)

    @endpoint("Add an entry", body=dictionary_inputs.EntryInput, returns=EditableEntry, status=201)
    def post(self, entry: EntryData, pk: int) -> Entry:
        return dictionaries.save_entry(self.access, dictionaries.get(self.access, pk), entry)


class OneEntry(CorpusView):
    @endpoint("Correct an entry", body=dictionary_inputs.EntryChange, returns=EditableEntry)
    def put(self, change: tuple[EntryData, str | None], pk: int, entry: int) -> Entry:
        data, revision = change
        return dictionaries.save_entry(self.access, dictionaries.get(self.access, pk), data, entry, revision)

    @endpoint("Delete an entry", query=dictionary_inputs.EntryRevision)
    def delete(self, seen: dict[str, Any], pk: int, entry: int) -> None:
        dictionaries.delete_entry(self.access, dictionaries.get(self.access, pk), entry, **seen)


class References(CorpusView):
    @endpoint("List a dictionary's reference texts", lists=outputs.Reference)
    def get(self, pk: int) -> QuerySet[Reference]:
        return dictionaries.references(dictionaries.get(self.access, pk))

    @endpoint("Make a document a reference text", body=inputs.Target, returns=outputs.Reference, status=201)
    def post(self, data: dict[str, Any], pk: int) -> Reference:
        return dictionaries.refer_to(self.access, dictionaries.get(self.access, pk), self.access.document(data["id"]))


class OneReference(CorpusView):
    @endpoint("Remove a reference text")
    def delete(self, pk: int, reference: int) -> None:
        dictionaries.drop_reference(self.access, dictionaries.get(self.access, pk), reference)


class LookupInput(inputs.Offset):
    passage = serializers.BooleanField(default=False, help_text="Every word of the passage, not only this one.")


class Lookup(CorpusView):
    @endpoint("Look up the word at an offset", query=LookupInput, returns=outputs.Words)
    def get(self, data: dict[str, Any], pk: int) -> dict[str, Any]:
        find = lookup.interlinear if data["passage"] else lookup.word_at
        return outputs.Words({"words": find(self.access, self.access.document(pk), data["at"])}).data
