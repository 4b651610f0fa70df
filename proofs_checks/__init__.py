"""Statements as records, and the harness that awards each a verdict from what its check did."""

import lazy_loader

# Lazy, because pytest imports this package's plugin in every project where it is installed.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
