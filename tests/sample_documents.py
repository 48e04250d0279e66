"""The same paragraphs as a document of each format."""

import io
import json
import zipfile
from html import escape

PARAGRAPHS = ["A plan", "She gave the whole idea up. Tom & Zoë took a look.", "It turned out well."]


def archive(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return stream.getvalue()


def page(body):
    head = "<head><title>give in</title><script>give_up()</script></head>"
    return f'<html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{body}</body></html>'


def tagged(paragraphs):
    inline = (escape(p).replace("gave", "<em>gave</em>\n\n") for p in paragraphs)
    return "".join(f"<p>{text}</p>" for text in inline)


def epub(*bodies, version="3.0", more=None):
    numbers = range(len(bodies))
    kind = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="c{n}" href="c%20{n}.xhtml" {kind}/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    package = (
        f'<package xmlns="http://www.idpf.org/2007/opf" version="{version}">'
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
            "b/p.opf": package,
            **{f"b/c {n}.xhtml": page(body) for n, body in enumerate(bodies)},
            **(more or {}),
        }
    )


def docx(body, prolog=""):
    relation = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    document = f'{prolog}<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    return archive({"_rels/.rels": f"<R>{relation}</R>", "word/document.xml": document})


def pdf(*pages):
    """Each page is a list of lines; an empty one leaves a gap."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 50 700 Td " + "".join(f"({line})' " for line in lines) + "ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def subtitles(cues, header="", mark=","):
    times = (f"00:00:{n:02}{mark}000 --> 00:00:{n:02}{mark}900" for n in range(1, 60))
    return header + "".join(f"{n}\n{next(times)}\n{cue}\n\n" for n, cue in enumerate(cues, 1))


def xlsx(*rows):
    import openpyxl

    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def parquet(**columns):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(columns), stream := io.BytesIO())
    return stream.getvalue()


def in_each_format():
    title, middle, last = PARAGRAPHS
    cues = [title, "- She <i>gave</i> the...", "...whole idea up.\nTom & Zoë took", "a look.", last]
    runs = "".join(
        f"<w:p><w:r><w:t>{escape(p[:6])}</w:t></w:r><w:del><w:r><w:t>no</w:t></w:r></w:del>"
        f"<w:r><w:t>{escape(p[6:])}</w:t></w:r></w:p>"
        for p in PARAGRAPHS
    )
    wrapped = "She gave the whole i-", "dea up. Tom & Zoë", "took a look."
    texts = {
        "txt": "\n\n".join(PARAGRAPHS),
        "html": page(tagged(PARAGRAPHS) + "<pre>give in</pre><p hidden>give in</p>"),
        "md": f"---\na: give in\n---\n# {title}\n{middle.replace('gave', '[**gave**](up)')}\n\n"
        f"```\ngive in\n```\n- {last}",
        "srt": subtitles(cues),
        "vtt": subtitles(cues, "WEBVTT\n\nNOTE give in\n\n", ".").replace("&", "&amp;"),
        "csv": "id,body\n" + "".join(f'1,"{p}"\n' for p in PARAGRAPHS),
        "tsv": "id\tbody\n" + "".join(f"1\t{p}\n" for p in PARAGRAPHS),
        "jsonl": "".join(json.dumps({"body": p}) + "\n" for p in PARAGRAPHS),
    }
    return {name: text.encode() for name, text in texts.items()} | {
        "epub": epub(tagged([title, middle]), tagged([last])),
        "docx": docx(runs),
        "pdf": pdf([title, "", *wrapped], [last]),
        "xlsx": xlsx(["id", "body"], *([1, p] for p in PARAGRAPHS)),
        "parquet": parquet(body=PARAGRAPHS),
    }
