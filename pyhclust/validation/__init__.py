"""Check results against R, and explain how they differ."""

import lazy_loader

# Lazy, since pytest imports the plugin, and so this file, in every project that installs us.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
