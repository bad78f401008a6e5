"""matmul.py MISTAKE MLIR INPUT... OUTPUT: a compiler with one subtle mistake.

It is a subject for `--command`, and takes problems of the form
    m=M n=N k=K: T[m,n] = T[m,k] * T[k,n] + T[n] | scale T[n] | bias T[n] | max 0 | to T
in which the initial value and each step may be left out. The mistake `none` is right.
"""

import math
import os
import re
import struct
import sys
from fractions import Fraction

# For each type: struct's code, NumPy's, and for floats the precision and largest exponent.
TYPES = {
    "f64": ("d", "<f8", 53, 1023),
    "f32": ("f", "<f4", 24, 127),
    "f16": ("e", "<f2", 11, 15),
    "bf16": ("H", None, 8, 127),
    "i32": ("i", "<i4", None, None),
    "i8": ("b", "|i1", None, None),
}
LARGEST_F16 = 65504.0

mistake, _, *files = sys.argv[1:]


def rounded(value, kind, mode="even"):
    """`value` is a float, or an exact fraction."""
    _, _, precision, largest = TYPES[kind]
    if precision is None:
        half = 1 << (int(kind[1:]) - 1)
        if mistake == "saturate-integers":
            return max(-half, min(int(value), half - 1))
        return (int(value) + half) % (2 * half) - half
    if value == 0 or not math.isfinite(value):
        return float(value)
    exponent = max(math.frexp(value)[1] - 1, 1 - largest) - precision + 1
    units = abs(Fraction(value)) / Fraction(2) ** exponent
    whole = {"even": round(units), "away": int(units + Fraction(1, 2))}.get(mode)
    magnitude = math.ldexp(int(units) if whole is None else whole, exponent)
    overflows = math.frexp(magnitude)[1] > largest + 1
    return math.copysign(math.inf if overflows else magnitude, value)


def is_subnormal(value, kind):
    return abs(value) < 2.0 ** (1 - TYPES[kind][3])


def within_f16(value):
    return max(-LARGEST_F16, min(value, LARGEST_F16)) if math.isfinite(value) else value


def read(kind, count, role):
    code = TYPES[kind][0]
    with open(files.pop(0), "rb") as file:
        data = file.read()[-count * struct.calcsize(code) :]
    if kind == "bf16":
        code, data = "f", b"".join(b"\0\0" + data[2 * i :][:2] for i in range(count))
    change = {
        "as-f16": lambda x: rounded(x, "f16"),
        "limit": within_f16,
        "flush": lambda x: 0.0 if is_subnormal(x, kind) else x,
        "drop-tiny": lambda x: 0.0 if abs(x) < 1e-12 else x,
        "drop-nan": lambda x: 0.0 if math.isnan(x) else x,
        "symmetric": lambda x: max(x, -127),
    }.get(mistake.removesuffix("-" + role), lambda x: x)
    return [change(x) for x in struct.unpack(f"<{count}{code}", data)]


def exact(value):
    return Fraction(value) if math.isfinite(value) else value


def add(a, b, kind, mode="even"):
    return rounded(exact(a) + exact(b), kind, mode)


def multiply(a, b, kind):
    return rounded(exact(a) * exact(b), kind)


def dot(row, column, total, kind):
    mode = {"ties-away-in-sum": "away", "truncate-sum": "zero"}.get(mistake, "even")
    for a, b in zip(row, column):
        if {"skip-zero-lhs": a, "skip-zero-rhs": b}.get(mistake) != 0:
            total = add(total, multiply(a, b, kind), kind, mode)
    return total


def convert(value, kind):
    if mistake == "saturate-conversion":
        value = within_f16(value)
    if mistake == "round-twice":
        value = rounded(value, "f32")
    modes = {"ties-away": "away", "truncate-conversion": "zero"}
    return rounded(value, kind, modes.get(mistake, "even"))


def finish(value, kind):
    if mistake == "flush-result" and is_subnormal(value, kind):
        return 0.0
    if mistake == "zero-large" and LARGEST_F16 < abs(value) < math.inf:
        return 0.0
    if mistake == "unsigned-infinity" and math.isinf(value):
        return math.inf
    return value


def relu(value):
    if mistake == "no-relu":
        return value
    if mistake == "relu-loses-nan":
        return value if value > 0 else 0.0
    return 0.0 if value < (1e-30 if mistake == "relu-threshold" else 0) else value


def write(values, kind, shape):
    code, description, _, _ = TYPES[kind]
    header = repr({"descr": description, "fortran_order": False, "shape": shape})
    with open(files.pop(), "wb") as file:
        if kind == "bf16":
            file.write(b"".join(struct.pack("<f", x)[2:] for x in values))
            return
        file.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)))
        file.write(header.encode() + struct.pack(f"<{len(values)}{code}", *values))


product, *steps = os.environ["TILECHECK_PROBLEM"].split(" | ")
parts = re.fullmatch(
    r"m=(\d+) n=(\d+) k=(\d+): (\w+)\[m,n\] = (\w+)\[m,k\] \* (\w+)\[k,n\]"
    r"(?: \+ (\w+)\[n\])?",
    product,
)
if not parts:
    print("it is not a plain matmul")
    sys.exit(77)
m, n, k = map(int, parts.groups()[:3])
kind = parts[4]
lhs, rhs = read(parts[5], m * k, "lhs"), read(parts[6], k * n, "rhs")
init = read(parts[7], n, "init") if parts[7] else [0] * n
results = [
    dot(lhs[i * k :][:k], rhs[j::n], init[j], kind) for i in range(m) for j in range(n)
]
for step in steps:
    name, argument = step.split()
    if name == "to":
        kind = argument
        results = [convert(x, kind) for x in results]
    elif name == "max":
        results = [relu(x) for x in results]
    else:
        others = read(argument.removesuffix("[n]"), n, name) * m
        apply = multiply if name == "scale" else add
        results = [apply(x, y, kind) for x, y in zip(results, others)]
write([finish(x, kind) for x in results], kind, (m, n))
