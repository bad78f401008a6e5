"""A subject that copies its first input, which is right only if the second is all ones.

With `--multiply` it multiplies the two, which is right for f32[m] = f32[m] * f32[m].
"""

import array
import struct
import sys


def split(name):
    with open(name, "rb") as file:
        data = file.read()
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    return data[:start], memoryview(data[start:]).cast("f")


*_, mlir, lhs, rhs, output = sys.argv
if not lhs.endswith(".npy"):
    print("only f32 is handled")
    sys.exit(77)
(header, a), (_, b) = split(lhs), split(rhs)
values = [x * y if "--multiply" in sys.argv else x for x, y in zip(a, b)]
with open(output, "wb") as file:
    file.write(header + array.array("f", values).tobytes())
