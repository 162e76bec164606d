"""Like `step`, for functions that take arrays in a kernel's innermost loop.

They count no references to their arrays, which costs about 25 ns a call, and so cannot allocate.
"""

import numba

_OPTIONS = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

inner = numba.njit(error_model="numpy", **_OPTIONS)
# Free to reorder its sums, which are over no NaN, so that its loops are vectorized.
reduction = numba.njit(error_model="numpy", fastmath={"reassoc", "nnan", "nsz"}, **_OPTIONS)
