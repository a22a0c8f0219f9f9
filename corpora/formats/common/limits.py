"""The stated limits on what is uploaded. docs/formats.md lists them."""

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 200 * MEGABYTE
# These hold for a ZIP with all the ZIPs inside it, and for DOCX and XLSX, which are ZIPs too.
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_MEMBERS = 10_000
MAX_ZIP_NESTING = 3
MAX_PDF_PAGES = 5_000
