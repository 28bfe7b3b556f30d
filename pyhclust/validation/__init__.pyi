from ._session import RError as RError
from ._session import RSession as RSession
