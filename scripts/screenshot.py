"""Draw docs/view.png from the ready models: `python scripts/screenshot.py`.

It needs Playwright, Chromium and the non-commercial models.
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import phraseme
from phraseme.views import html

TEXTS = {
    "en": "She gave the whole idea up. The decision was made in spite of the red tape. "
    "He took a long walk, then turned the offer down.",
    "de": "Das Konzert findet morgen im Park statt. "
    "Sie hat gestern eine wichtige Entscheidung getroffen.",
    "he": "הממשלה קיבלה אתמול החלטה חשובה ולקחה בחשבון את דעת הקהל.",
}


def main():
    sentences = [s for lang, text in TEXTS.items() for s in phraseme.load(lang).tag(text)]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 900, "height": 300})
        page.set_content("".join(html.page(map(html.render, sentences))))
        page.screenshot(path=Path(__file__).parents[1] / "docs/view.png", full_page=True)


if __name__ == "__main__":
    main()
