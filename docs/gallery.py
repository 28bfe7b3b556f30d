"""Run the Python of gallery.md, and save the current figure wherever the page links a picture.

python docs/gallery.py [NAME ...]    # in the checkout; by default, every picture
"""

import io
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

DOCS = Path(__file__).parent
STEP = re.compile(r"^```python\n(.*?)^```|^!\[[^]]*\]\((.*?)\)", re.MULTILINE | re.DOTALL)

plt.switch_backend("agg")
namespace = {}
for code, link in STEP.findall((DOCS / "gallery.md").read_text("utf-8")):
    exec(code, namespace)
    if link and (Path(link).stem in sys.argv[1:] or len(sys.argv) == 1):
        plt.savefig(picture := io.BytesIO(), dpi=80)
        # A palette of 256 colours makes the file a third of the size.
        Image.open(picture).convert("RGB").quantize(dither=Image.Dither.NONE).save(
            DOCS / link, optimize=True
        )
    if link:
        plt.close("all")
