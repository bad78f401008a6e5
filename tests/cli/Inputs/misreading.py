"""A subject for a 2x2 matrix times a vector, in f32. It reads 60,001 as 50,000."""

import array
import struct
import sys


def read(name, count):
    with open(name, "rb") as file:
        data = file.read()
    values = struct.unpack(f"<{count}f", data[-4 * count :])
    return data[: -4 * count], [50000 if x == 60001 else x for x in values]


_, a = read(sys.argv[2], 4)
header, b = read(sys.argv[3], 2)
with open(sys.argv[4], "wb") as file:
    sums = [a[row] * b[0] + a[row + 1] * b[1] for row in (0, 2)]
    file.write(header + array.array("f", sums).tobytes())
