from ._compare import assert_identical as assert_identical
from ._compare import compare as compare
from ._digest import Digest as Digest
from ._live import assert_matches_r as assert_matches_r
from ._report import Comparison as Comparison
from ._session import RError as RError
from ._session import RSession as RSession
