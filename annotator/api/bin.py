from django.db.models import QuerySet

from annotator.api import outputs
from annotator.api.base import CorpusView, View, endpoint
from annotator.signin import me
from corpora.models import Corpus, Document
from corpora.services import bin


class Corpora(View):
    @endpoint("List your corpora that are in the bin", lists=outputs.Corpus)
    def get(self) -> QuerySet[Corpus]:
        return bin.corpora_of(me(self.request))


class OneCorpus(View):
    @endpoint("Delete a corpus for good")
    def delete(self, slug: str) -> None:
        bin.purge_corpus(me(self.request), slug)


class RestoreCorpus(View):
    @endpoint("Restore a corpus from the bin", returns=outputs.Corpus)
    def post(self, slug: str) -> Corpus:
        return bin.restore_corpus(me(self.request), slug).corpus


class Documents(CorpusView):
    @endpoint("List the documents in the bin", lists=outputs.Document)
    def get(self) -> QuerySet[Document]:
        return bin.documents_in(self.access).select_related("version")


class OneDocument(CorpusView):
    @endpoint("Delete a document for good")
    def delete(self, pk: int) -> None:
        bin.purge_document(self.access, pk)


class RestoreDocument(CorpusView):
    @endpoint("Restore a document from the bin", returns=outputs.Document)
    def post(self, pk: int) -> Document:
        return bin.restore_document(self.access, pk)
