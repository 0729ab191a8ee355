"""Seeded cases whose results OpenCL leaves partly open: inexact floats, and atomics."""

import random

OPTIONS = [
    "-cl-fast-relaxed-math",
    "-cl-fast-relaxed-math",
    "-cl-unsafe-math-optimizations",
    "-cl-mad-enable",
    "-cl-denorms-are-zero",
    "-cl-finite-math-only",
    "-cl-no-signed-zeros",
    "-cl-mad-enable -cl-no-signed-zeros",
    "-cl-fp32-correctly-rounded-divide-sqrt",
]
EXTREMES = "0 -0.0 1 -1 1e-45 -3e-39 1.2e-38 1e-30 -1e-20 1e-8 1e8 -1e8 3e19 -1e30 3.4e38 inf -inf nan"
LITERALS = "0.0f 1.0f 0.5f 2.0f 3.0f 0.1f 0.7f 1.1f 10.0f 255.0f 0.001f 1.0e8f 1.0e-20f"
# With X, Y and Z for operands. Most stay in their domains, so that their results have bounds.
CALLS = """
    sin(X); cos(X); tan(X); atan(X); asin(fmod(X, 1.0f)); acos(X); sinh(X); cosh(X); tanh(X);
    asinh(X); exp(X); exp2(X); expm1(X); log(fabs(X)); log(X); log2(fabs(X)); log10(fabs(X));
    log1p(fabs(X)); sqrt(fabs(X)); sqrt(X); rsqrt(fabs(X)); cbrt(X); erf(X); erfc(X); degrees(X);
    radians(X); fabs(X); floor(X); ceil(X); trunc(X); rint(X); round(X); sign(X); pow(fabs(X), Y);
    pow(X, 2.0f); atan2(X, Y); hypot(X, Y); fmod(X, Y); copysign(X, Y); fdim(X, Y); step(X, Y);
    fmin(X, Y); fmax(X, Y); fma(X, Y, Z); mad(X, Y, Z); mix(X, Y, 0.3f); half_exp(X);
    smoothstep(-1.0f, 2.0f, fmin(X, 3.0f)); half_log(fabs(X)); half_sqrt(fabs(X)); half_recip(X);
    half_rsqrt(fabs(X)); half_divide(X, Y); native_sin(X); native_sqrt(X);
    dot((float4)(X, Y, Z, 1.0f), (float4)(Z, 0.1f, X, Y)); length((float4)(X, Y, Z, 0.5f));
    distance((float4)(X, Y, 0.0f, 1.0f), (float4)(Z, X, Y, 1.0f)); (float)convert_int_sat(X);
    (float)convert_int_sat_rtp(X); as_float(as_int(X) ^ 0x100); as_float(as_int(X) & 0xffff0000)
"""
COMMUTING = "add sub min max and or xor".split()


class Writer:
    """The body of one kernel."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.floats = ["a", "b", "c"]

    def pick(self, words: str, separator: str | None = None) -> str:
        return self.random.choice(words.split(separator)).strip()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def value(self, depth: int) -> str:
        if depth == 0:
            return self.pick(LITERALS) if self.chance(0.2) else self.random.choice(self.floats)
        if self.chance(0.35):
            call = self.pick(CALLS, ";")
            for letter in "XYZ":
                call = call.replace(letter, self.value(depth - 1 if letter == "X" else 0))
            return call
        shape = self.pick("X + Y; X - Y; X * Y; X / Y; X * Y + Z; Z - X * Y; X + Y + Z;"
                          "X + Y - Z; X * Y * Z; (X + Y) * Z; X * Y - Z * X", ";")
        for letter in "XYZ":
            shape = shape.replace(letter, self.value(self.random.randrange(depth)))
        return f"({shape})"

    def condition(self) -> str:
        x = self.random.choice(self.floats)
        if self.chance(0.3):
            return self.pick(f"{x} / 3.0f * 3.0f < {x}; {x} != {x}; isnan({x}); isfinite({x});"
                             f"{x} == 0.0f; sqrt({x} * {x}) == fabs({x})", ";")
        return f"{self.value(1)} {self.pick('< > <= >= == !=')} {self.value(0)}"

    def whole(self) -> str:
        if self.chance(0.4):
            return f"({self.condition()})"
        return f"convert_int_sat{self.random.choice(['', '_rte', '_rtp'])}({self.value(1)})"

    def float_statement(self, name: str) -> None:
        kind = self.pick("plain plain plain plain branch choice loop search lookup")
        self.lines.append(f"float {name} = {self.value(2 if kind == 'plain' else 1)};")
        if kind == "branch":
            self.lines.append(f"if ({self.condition()}) {name} = {self.value(1)};"
                              f" else {name} *= {self.value(0)};")
        elif kind == "choice":
            self.lines.append(f"{name} = {self.condition()} ? {name} : {self.value(1)};")
        elif kind == "loop":
            self.lines.append(f"for (int i = 0; i < {self.random.randint(2, 6)}; i++)"
                              f" {name} {self.pick('+= += -= *=')} in[i] * {self.value(0)};")
        elif kind == "search":
            self.lines.append(f"for (int i = 0; i < 4 && {name} < {self.value(0)}; i++)"
                              f" {name} = {name} / 0.7f + 0.1f;")
        elif kind == "lookup":
            self.lines.append(f"{name} += in[{self.whole()} & 7];")
        self.floats.append(name)

    def float_kernel(self) -> list[str]:
        for k in range(4):
            self.float_statement(f"v{k}")
            self.lines.append(f"out[4 * g + {k}] = v{k};")
        self.lines.append(f"whole[g] = {self.whole()};")
        return ["float[32]", "int[8]"]

    def amount(self) -> str:
        return self.whole() if self.chance(0.2) else self.pick("g; 1; g * 37 % 11; 1 << g; ~g", ";")

    def retry(self, cell: str, name: str, update: str) -> None:
        self.lines += [f"int {name} = *(volatile global int *){cell};",
                       f"for (int seen; (seen = atomic_cmpxchg({cell}, {name}, {update}))"
                       f" != {name};) {name} = seen;"]

    def atomic_statement(self, k: int) -> None:
        """It has the cells k, and 4 + 8 * k onward."""
        cell, own = f"&whole[{k}]", f"whole[{4 + 8 * k} + g]"
        operation = f"atomic_{self.random.choice(COMMUTING)}"
        kind = self.pick("commute commute mixed guarded ticket queue swap first retry sum local")
        record = self.amount()
        if kind in ("commute", "mixed"):
            other = operation if kind == "commute" else f"atomic_{self.random.choice(COMMUTING)}"
            self.lines += [f"{name}({cell}, {self.amount()});" for name in (operation, other)]
        elif kind == "guarded":
            self.lines.append(f"if ({self.condition()}) {operation}({cell}, {self.amount()});")
        elif kind == "ticket":
            record = f"{operation}({cell}, {self.amount()})"
        elif kind == "queue":
            own = f"whole[{4 + 8 * k} + (atomic_inc({cell}) & 7)]"
        elif kind == "swap":
            record = f"atomic_xchg({cell}, {self.amount()})"
        elif kind == "first":
            record = f"atomic_cmpxchg({cell}, 0, g + 1) == 0"
        elif kind == "retry":
            self.retry(cell, f"old{k}", self.pick("O + g; max(O, g); O * 3 + g; O ^ g", ";")
                       .replace("O", f"old{k}"))
        elif kind == "sum":
            self.retry(cell, f"old{k}", f"as_int(as_float(old{k}) + {self.value(0)})")
        else:
            self.lines += [f"local int shared{k};", f"if (get_local_id(0) == 0) shared{k} = 5;",
                           "barrier(CLK_LOCAL_MEM_FENCE);",
                           f"int before{k} = {operation}(&shared{k}, {self.amount()});",
                           "barrier(CLK_LOCAL_MEM_FENCE);"]
            record = self.pick(f"shared{k} shared{k} before{k}")
        self.lines.append(f"{own} = {record};")

    def atomic_kernel(self) -> list[str]:
        for k in range(4):
            self.atomic_statement(k)
        self.lines.append(f"out[g] = {self.value(1)};")
        return ["float[8]", "int[36]"]

    def inputs(self) -> str:
        extremes = self.random.choice([0, 0.05, 0.3])
        return " ".join(self.pick(EXTREMES) if self.chance(extremes) else
                        f"{self.random.uniform(-3, 3):.{self.random.choice([0, 1, 7, 7])}f}"
                        for _ in range(24))


def case(seed: int) -> str:
    w = Writer(seed)
    types = w.atomic_kernel() if seed % 4 == 3 else w.float_kernel()
    options = f"build_options: {w.random.choice(OPTIONS)}\n" if w.chance(0.5) else ""
    body = "".join(f"    {line}\n" for line in w.lines)
    return f"""/*!
[config]
{options}kernel_name: k
global_size: 8 0 0
local_size: 4 0 0

[test]
arg_in: 0 buffer {types[0]} repeat 0
arg_in: 1 buffer {types[1]} repeat 0
arg_in: 2 buffer float[24] {w.inputs()}
#@ compare: 0 1
!*/

kernel void k(global float *out, global int *whole, global const float *in)
{{
    int g = get_global_id(0);
    float a = in[g];
    float b = in[g + 8];
    float c = in[g + 16];
{body}}}
"""
