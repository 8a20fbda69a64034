"""How stochastic optimizers escape saddle points.

`public_names.pyi` lists the public names, each of which is imported when it is first used.
"""

import lazy_loader

__version__ = "0.2.0.dev0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, f"{__path__[0]}/public_names.pyi")
