"""The page on which to paste a text, and study or collect its expressions."""

from collections.abc import Iterable
from html import escape

from phraseme.languages import NAMES
from phraseme.views import html

_FORM = """
<p class="note">Find idioms, phrasal verbs and other multiword expressions.</p>
<form data-limit="{limit}" data-document-limit="{document_limit}">
<textarea name="text" rows="6" dir="auto" aria-label="text"
  placeholder="Paste some text, or drop in a document"></textarea>
<div class="controls">
<select name="lang" aria-label="language">{options}</select>
<button class="main">Find expressions</button>
<button id="open" type="button">Open a document</button>
<input id="file" type="file" accept=".txt,.docx,.pdf,.epub,.srt,.vtt,.html,.htm,.md" hidden>
<button id="download" type="button" hidden>Download the list (CSV, for Anki)</button>
</div>
</form>
<p id="document-note" class="note" role="status"></p>
<p id="status" role="status"></p>
<div id="kinds" class="controls" role="group" aria-label="kinds to show"></div>
{key}
<div id="result"></div>
<ol id="tip" role="tooltip" hidden></ol>
"""


def page(languages: Iterable[str], limit: int, document_limit: int) -> str:
    """The limits are the most bytes that the server takes of a query, and of a document."""
    options = "".join(
        f'<option value="{escape(code)}">{escape(NAMES.get(code, code))}</option>'
        for code in languages
    )
    body = _FORM.format(limit=limit, document_limit=document_limit, options=options, key=html.key())
    script = html.asset("study.js") + html.asset("playground.js")
    return "".join(html.document([body], "phraseme", script))


def language_warning(language: str) -> str:
    name = escape(NAMES.get(language, language))
    return f'<p role="alert" lang="en"><b>This text does not seem to be in {name}.</b></p>'
