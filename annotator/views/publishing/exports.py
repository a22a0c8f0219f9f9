import tempfile

from django.http import HttpRequest, HttpResponseBase

from annotator import inputs
from annotator.downloads import attachment
from annotator.inputs import document_inputs
from annotator.views.base import in_corpus, show, to_job
from corpora.access import Access
from corpora.services.publishing import exports

PURPOSES = {
    "tei": "Your own file, unchanged, with the annotations added in a standOff element. Other texts become TEI.",
    "tei-inline": "For publishing from TEI: the annotations as markup in the text itself.",
    "html": "One file to read, send or print, with the commentary as notes and an index of descriptions.",
    "docx": "The same for Word, with real footnotes.",
    "base": "The text without its commentary.",
    "csv": "One annotation a row, for a spreadsheet.",
    "w3c": "For Recogito and other annotation tools.",
    "jsonl": "For scripts, and for importing into another corpus.",
}


@in_corpus("GET", "POST")
def export(request: HttpRequest, access: Access) -> HttpResponseBase:
    if request.method == "POST":
        return _deliver(access, inputs.valid(document_inputs.ExportInput, request.POST))
    chosen = inputs.valid(inputs.AnnotationFilters, request.GET).get("document")
    formats = [(name, label, PURPOSES.get(name, "")) for name, label in exports.FORMATS.items()]
    return show(request, access, "exports/export.html", formats=formats, document=chosen and access.document(chosen))


def _deliver(access: Access, wanted: exports.Export) -> HttpResponseBase:
    # A download has no page on which to say what it leaves out, and a job has.
    if exports.is_large(access, wanted) or exports.unplaced(access, wanted):
        return to_job(access, exports.request(access, wanted))
    out = tempfile.TemporaryFile()  # noqa: SIM115 The response closes it.
    return attachment(out, exports.write(access, wanted, out))
