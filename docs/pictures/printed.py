"""Makes docs/printed.png from real PDFs. It needs pypdfium2.

python docs/pictures/printed.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image

from cardrules_cli.main import cardrules

# What is printed, and which page of it is shown.
PAGES = {"gornest": 2, "dinosaurs": 0, "trumps --deck dinosaurs": -1}
GAP = 24


def page(arguments, number, folder):
    file = f"{folder}/{number}.pdf"
    cardrules(["print", *arguments.split(), "--lang", "en", "--out", file], standalone_mode=False)
    pages = list(pypdfium2.PdfDocument(file))
    return pages[number].render(scale=1.1).to_pil()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        pages = [page(*each, folder) for each in PAGES.items()]
    width, height = (side + GAP for side in pages[0].size)
    whole = Image.new("RGB", (len(pages) * width + GAP, height + GAP), "#d9dde3")
    for place, each in enumerate(pages):
        whole.paste(each, (GAP + place * width, GAP))
    whole.quantize(dither=Image.Dither.NONE).save(Path(__file__).parents[1] / "printed.png")
