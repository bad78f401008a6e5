"""write-npy.py FILE SHAPE VALUE...: an f32 array of the values, repeated."""

import itertools
import math
import struct
import sys

shape = tuple(int(extent) for extent in sys.argv[2].split("x"))
values = itertools.islice(itertools.cycle(map(float, sys.argv[3:])), math.prod(shape))
header = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode()
with open(sys.argv[1], "wb") as file:
    file.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header)
    file.write(struct.pack(f"<{math.prod(shape)}f", *values))
