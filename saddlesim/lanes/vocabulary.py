"""Every name that a generated kernel may use: all that the modules of `lanes` make public."""

# ruff: noqa: F401, F403
from math import inf, nan

from numba import cfunc, types

from saddlesim.lanes.division import *
from saddlesim.lanes.eigen import *
from saddlesim.lanes.elimination import *
from saddlesim.lanes.error_function import erf, erfc
from saddlesim.lanes.exponential import *
from saddlesim.lanes.householder import qr
from saddlesim.lanes.indexing import *
from saddlesim.lanes.instructions import *
from saddlesim.lanes.integers import *
from saddlesim.lanes.linalg import *
from saddlesim.lanes.lowering import lowered
from saddlesim.lanes.random import distinct_indices, integers_below, normals, uniforms
from saddlesim.lanes.roots import *
from saddlesim.lanes.singular import svd
from saddlesim.lanes.softmax import cross_entropy
from saddlesim.lanes.tiles import tiled_matmul
from saddlesim.lanes.trigonometric import *

_FLOATS = types.CPointer(types.float64)
_SIGNATURE = types.int64(_FLOATS, _FLOATS, types.CPointer(types.int64), _FLOATS, types.int64)
kernel = cfunc(_SIGNATURE, cache=True, error_model="numpy")
