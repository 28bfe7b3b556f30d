import io
import subprocess
import sys
from pathlib import Path

import pytest

from pyhclust import read_csv, read_rds
from pyhclust._io.compression import zstd

TABLE = b"a,b\n1.5,2.5\n3.5,4.5\n"
SKIPPABLE_FRAME = b"\x50\x2a\x4d\x18\x01\0\0\0x"


@pytest.mark.parametrize(
    "content",
    [
        zstd.compress(TABLE),
        zstd.compress(TABLE[:7]) + zstd.compress(TABLE[7:]),
        SKIPPABLE_FRAME + zstd.compress(TABLE),
    ],
    ids=["one frame", "two frames", "pzstd"],
)
def test_zstd_text(content):
    assert read_csv(io.BytesIO(content)).to_dict("list") == {"a": [1.5, 3.5], "b": [2.5, 4.5]}
    with pytest.raises(ValueError, match="damaged or cut short"):
        read_csv(io.BytesIO(content[:-3]))


def test_zstd_from_r(r, tmp_path):
    path = tmp_path / "x.rds"
    r("saveRDS(c(1.5, 2), path, compress = 'zstd'); NULL", path=str(path))
    assert read_rds(path).tolist() == [1.5, 2]


def test_gzip_needs_no_isal(tmp_path):
    path = tmp_path / "x.rds"
    code = (
        "import sys; sys.modules['isal'] = None; import pyhclust as p;"
        "p.write_rds([1.5, 2], sys.argv[1]); print(p.read_rds(sys.argv[1]).tolist())"
    )
    command, checkout = [sys.executable, "-c", code, path], Path(__file__).parents[2]
    assert subprocess.check_output(command, cwd=checkout).strip() == b"[1.5, 2.0]"
    assert read_rds(path).tolist() == [1.5, 2]
