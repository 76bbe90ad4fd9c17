"""Turns javac's class files into smali, for the small part of Java that the probes use.

Locals and stack slots become registers, and a lambda becomes a class, as in Android's own compiler.
A method must fit in sixteen registers, and may hold no long or double in a local variable.
"""

import json
import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

TYPE = re.compile(r"\[*(?:L[^;]+;|.)")
POOL_FORMATS = {3: "i", 4: "i", 5: "q", 6: "q", 7: "H", 8: "H", 15: "BH", 16: "H"}
ARITHMETIC = {96: "add", 100: "sub", 104: "mul", 108: "div", 112: "rem", 120: "shl", 122: "shr"}
ARITHMETIC |= {126: "and", 128: "or", 130: "xor"}
TESTS = ["eq", "ne", "lt", "ge", "gt", "le"]
ELEMENTS = {0: "I", 4: "L", 5: "B", 6: "C"}


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def read(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from(">" + layout, self.data, self.at)
        self.at += struct.calcsize(">" + layout)
        return values

    def one(self, layout: str = "H") -> int:
        return self.read(layout)[0]

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]


class Value(NamedTuple):
    register: int
    type: str


def width(kind: str) -> int:
    return 2 if kind in "JD" else 1


def suffix(kind: str, exact: bool = False) -> str:
    narrow = {"Z": "-boolean", "B": "-byte", "C": "-char"} if exact else {}
    return {"L": "-object", "[": "-object", "J": "-wide", "D": "-wide", **narrow}.get(kind[0], "")


def split_prototype(prototype: str) -> tuple[list[str], str]:
    parameters, result = prototype[1:].split(")")
    return TYPE.findall(parameters), result


class ClassFile:
    def __init__(self, data: bytes) -> None:
        self.cursor = cursor = Cursor(data[8:])
        self.pool: list[Any] = [None]
        count = cursor.one()
        while len(self.pool) < count:
            tag = cursor.one("B")
            if tag == 1:
                self.pool.append(cursor.take(cursor.one()).decode())
            else:
                self.pool.append((tag, *cursor.read(POOL_FORMATS.get(tag, "HH"))))
                self.pool += [None] * (tag in (5, 6))
        self.flags = cursor.one()
        self.name, self.parent = map(self.type, cursor.read("HH"))
        self.interfaces = [self.type(cursor.one()) for _ in range(cursor.one())]
        self.fields, self.methods = self.members(), self.members()
        table = Cursor(self.attributes().get("BootstrapMethods", bytes(2)))
        self.bootstraps = [table.read(f"{table.read('HH')[1]}H") for _ in range(table.one())]
        self.lambdas: list[str] = []

    def attributes(self) -> dict[str, bytes]:
        cursor = self.cursor
        return {self.pool[cursor.one()]: cursor.take(cursor.one("I")) for _ in range(cursor.one())}

    def members(self) -> list[tuple[int, str, str, dict[str, bytes]]]:
        one = self.cursor.one
        return [
            (one(), self.pool[one()], self.pool[one()], self.attributes()) for _ in range(one())
        ]

    def type(self, index: int) -> str:
        name = self.pool[self.pool[index][1]]
        return name if name.startswith("[") else f"L{name};"

    def name_and_type(self, index: int) -> tuple[str, str]:
        _, name, kind = self.pool[self.pool[index][2]]
        return self.pool[name], self.pool[kind]

    def member(self, index: int) -> tuple[str, str]:
        """The reference as smali writes it, and its type."""
        name, kind = self.name_and_type(index)
        return f"{self.type(self.pool[index][1])}->{name}{'' if '(' in kind else ':'}{kind}", kind

    def make_lambda(self, index: int) -> tuple[str, list[str]]:
        """Adds the class for one invokedynamic. Returns it and the types that it captures."""
        method, prototype = self.name_and_type(index)
        captured, interface = split_prototype(prototype)
        erased, handle, _ = (self.pool[at] for at in self.bootstraps[self.pool[index][1]])
        name = f"{self.name[:-1]}$$Lambda{len(self.lambdas)};"
        parameters, result = split_prototype(self.pool[erased[1]])
        target, target_prototype = self.member(handle[2])
        lines = [f".class public final {name}", ".super Ljava/lang/Object;"]
        lines += [f".implements {interface}"]
        fields = [(n, kind, f"{name}->f{n}:{kind}") for n, kind in enumerate(captured)]
        lines += [f".field public f{n}:{kind}" for n, kind, _ in fields]
        lines += [f".method public constructor <init>({''.join(captured)})V", ".locals 0"]
        lines += ["invoke-direct {p0}, Ljava/lang/Object;-><init>()V"]
        lines += [f"iput{suffix(kind, True)} p{n + 1}, p0, {field}" for n, kind, field in fields]
        lines += ["return-void", ".end method", f".method public {method}{self.pool[erased[1]]}"]
        lines += [f".locals {len(captured) + 1}"]
        lines += [f"iget{suffix(kind, True)} v{n}, p0, {field}" for n, kind, field in fields]
        given = [f"v{n}" for n, _, _ in fields] + [f"p{n + 1}" for n in range(len(parameters))]
        lines += [
            f"invoke-{'static' if handle[1] == 6 else 'virtual'} {{{', '.join(given)}}}, {target}"
        ]
        if result != "V":
            kind = suffix(split_prototype(target_prototype)[1])
            lines += [f"move-result{kind} v0", f"return{kind} v0"]
        lines += ["return-void"] * (result == "V") + [".end method"]
        self.lambdas.append("\n".join(lines) + "\n")
        return name, captured

    def smali(self) -> list[str]:
        """This class, then its lambdas. Everything is public, so that classes can be moved."""
        kind = (
            "interface abstract " if self.flags & 0x200 else "abstract " * bool(self.flags & 0x400)
        )
        lines = [f".class public {kind}{self.name}", f".super {self.parent}"]
        lines += [f".implements {name}" for name in self.interfaces]
        for flags, name, kind, _ in self.fields:
            lines += [f".field public {'static ' * bool(flags & 8)}{name}:{kind}"]
        for flags, name, prototype, attributes in self.methods:
            words = {8: "static ", 0x100: "native ", 0x400: "abstract "}
            shown = "".join(word for flag, word in words.items() if flags & flag)
            lines += [f".method public {shown}{'constructor ' * ('<' in name)}{name}{prototype}"]
            if "RuntimeVisibleAnnotations" in attributes:
                annotation = self.pool[
                    Cursor(attributes["RuntimeVisibleAnnotations"]).read("HH")[1]
                ]
                lines += [f".annotation runtime {annotation}", ".end annotation"]
            if "Code" in attributes:
                parameters = ["L"] * (not flags & 8) + split_prototype(prototype)[0]
                lines += Body(self, attributes["Code"], parameters).smali()
            lines += [".end method"]
        return ["\n".join(lines) + "\n", *self.lambdas]


class Body:
    """One method's code. A load pushes the local's own register, so there are few moves."""

    def __init__(self, owner: ClassFile, attribute: bytes, parameters: list[str]) -> None:
        cursor = Cursor(attribute)
        self.owner, self.parameters = owner, parameters
        _, self.locals, size = cursor.read("HHI")
        self.code = Cursor(cursor.take(size))
        self.tries = [cursor.read("HHHH") for _ in range(cursor.one())]
        self.top = self.locals
        self.stack: list[Value] = []
        self.stacks: dict[int, list[Value]] = {}
        self.lines: list[str] = []
        self.payloads: list[str] = []

    def fresh(self, size: int, avoid: list[Value]) -> int:
        used = {value.register + n for value in avoid for n in range(width(value.type))}
        first = self.locals
        while used & set(range(first, first + size)):
            first += 1
        self.top = max(self.top, first + size)
        return first

    def emit(self, op: str, *operands: Value | str) -> None:
        shown = (f"\0{item.register}\0" if isinstance(item, Value) else item for item in operands)
        self.lines.append(f"{op} {', '.join(shown)}")

    def push(self, kind: str, op: str, *operands: Value | str) -> None:
        self.stack.append(Value(self.fresh(width(kind), self.stack), kind))
        self.emit(op, self.stack[-1], *operands)

    def pop(self, count: int) -> list[Value]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def move(self, to: int, value: Value) -> Value:
        if to != value.register:
            self.emit(f"move{suffix(value.type)}/from16", Value(to, value.type), value)
        return Value(to, value.type)

    def overwrite(self, local: int) -> None:
        for n, value in enumerate(self.stack):
            if value.register == local:
                self.stack[n] = self.move(self.fresh(1, self.stack), value)

    def go_to(self, target: int) -> str:
        """Puts the stack where other ways to `target` left it. Only its top can differ."""
        if self.stack and target not in self.stacks and self.stack[-1].register < self.locals:
            self.stack[-1] = self.move(self.fresh(1, self.stack), self.stack[-1])
        wanted = self.stacks.setdefault(target, list(self.stack))
        self.stack = [self.move(to.register, v) for to, v in zip(wanted, self.stack, strict=True)]
        return f":at{target}"

    def call(self, kind: str, method: str, arguments: list[Value]) -> None:
        registers = [v.register + n for v in arguments for n in range(width(v.type))]
        if len(registers) <= 5:
            listed = ", ".join(f"\0{register}\0" for register in registers)
            self.emit(f"invoke-{kind}", f"{{{listed}}}", method)
            return
        first = at = self.fresh(len(registers), self.stack + arguments)
        for value in arguments:
            at += width(self.move(at, value).type)
        self.emit(f"invoke-{kind}/range", f"{{\0{first}\0 .. \0{at - 1}\0}}", method)

    def constant(self, index: int) -> None:
        tag, value = self.owner.pool[index]
        if tag == 8:
            self.push("L", "const-string", json.dumps(self.owner.pool[value]))
        elif tag == 7:
            self.push("L", "const-class", self.owner.type(index))
        elif tag in (5, 6):
            self.push("J", "const-wide", f"{value}L")
        else:
            self.push("I", "const", str(value))

    def invoke(self, op: int) -> None:
        index = self.code.one()
        self.code.take(2 * (op >= 185))
        if op == 186:
            name, captured = self.owner.make_lambda(index)
            self.push("L", "new-instance", name)
            made, given = self.stack.pop(), self.pop(len(captured))
            self.stack.append(made)
            self.call("direct", f"{name}-><init>({''.join(captured)})V", [made, *given])
            return
        method, prototype = self.owner.member(index)
        parameters, result = split_prototype(prototype)
        kind = {182: "virtual", 183: "super", 184: "static", 185: "interface"}[op]
        if op == 183 and ("<init>" in method or method.startswith(self.owner.name)):
            kind = "direct" if "<init>" in method else "virtual"
        self.call(kind, method, self.pop(len(parameters) + (op != 184)))
        if result != "V":
            self.push(result, f"move-result{suffix(result)}")

    def switch(self, op: int, at: int) -> None:
        code = self.code
        code.take(-code.at % 4)
        default = code.one("i")
        if op == 170:
            low, high = code.read("ii")
            cases = [(key, code.one("i")) for key in range(low, high + 1)]
        else:
            cases = [(code.one("i"), code.one("i")) for _ in range(code.one("i"))]
        self.emit("sparse-switch", self.stack.pop(), f":cases{at}")
        self.payloads += [f":cases{at}", ".sparse-switch"]
        self.payloads += [f"{key} -> {self.go_to(at + jump)}" for key, jump in cases]
        self.payloads += [".end sparse-switch"]
        self.emit("goto/16", self.go_to(at + default))

    def access(self, op: int) -> None:
        field, kind = self.owner.member(self.code.one())
        name = ["sget", "sput", "iget", "iput"][op - 178] + suffix(kind, True)
        if op % 2:
            self.emit(name, *self.pop(1 + (op == 181))[::-1], field)
        else:
            self.push(kind, name, *self.pop(op == 180), field)

    def step(self, op: int, at: int) -> None:
        """Translates the instruction of this opcode, as the JVM specification numbers them."""
        code, stack = self.code, self.stack
        if op <= 8 or op in (16, 17):
            number = max(op - 3, -1) if op <= 8 else code.one("bh"[op - 16])
            self.push("L" if op == 1 else "I", "const/16", "0" if op == 1 else str(number))
        elif op in (9, 10):
            self.push("J", "const-wide/16", str(op - 9))
        elif op == 11:
            self.push("I", "const/16", "0")
        elif 18 <= op <= 20:
            self.constant(code.one("B" if op == 18 else "H"))
        elif 21 <= op <= 45:
            kind, local = (op - 21, code.one("B")) if op <= 25 else divmod(op - 26, 4)
            stack.append(Value(local, "IJFDL"[kind]))
        elif op - 46 in ELEMENTS:
            self.push(ELEMENTS[op - 46], f"aget{suffix(ELEMENTS[op - 46], True)}", *self.pop(2))
        elif 54 <= op <= 78:
            local = code.one("B") if op <= 58 else (op - 59) % 4
            value = stack.pop()
            self.overwrite(local)
            self.move(local, value)
        elif op - 79 in ELEMENTS:
            array, index, value = self.pop(3)
            self.emit(f"aput{suffix(ELEMENTS[op - 79], True)}", value, array, index)
        elif op in (87, 88):
            stack.pop()
        elif op in (89, 92):
            stack += stack[-1 if op == 89 else -2 :]
        elif op in ARITHMETIC:
            self.push("I", f"{ARITHMETIC[op]}-int", *self.pop(2))
        elif op == 132:
            local, amount = code.read("Bb")
            self.overwrite(local)
            self.emit("add-int/lit8", Value(local, "I"), Value(local, "I"), str(amount))
        elif op in (134, 145, 146):
            to = {134: "float", 145: "byte", 146: "char"}[op]
            self.push("I", f"int-to-{to}", stack.pop())
        elif 153 <= op <= 166 or op in (198, 199):
            test = TESTS[op - 198 if op >= 198 else (op - 153) % 6]
            operands = self.pop(2 if 159 <= op <= 166 else 1)
            self.stacks.setdefault(target := at + code.one("h"), list(stack))
            self.emit(f"if-{test}{'z' * (len(operands) == 1)}", *operands, f":at{target}")
        elif op == 167:
            self.emit("goto/16", self.go_to(at + code.one("h")))
        elif op in (170, 171):
            self.switch(op, at)
        elif 172 <= op <= 176:
            self.emit(f"return{suffix('IJFDL'[op - 172])}", stack.pop())
        elif op == 177:
            self.emit("return-void")
        elif 178 <= op <= 181:
            self.access(op)
        elif 182 <= op <= 186:
            self.invoke(op)
        elif op == 187:
            self.push("L", "new-instance", self.owner.type(code.one()))
        elif op in (188, 189):
            element = "ZCFDBSIJ"[code.one("B") - 4] if op == 188 else self.owner.type(code.one())
            self.push("L", "new-array", stack.pop(), "[" + element)
        elif op == 190:
            self.push("I", "array-length", stack.pop())
        elif op == 191:
            self.emit("throw", stack.pop())
        elif op == 192:
            self.emit("check-cast", stack[-1], self.owner.type(code.one()))
        else:
            raise ValueError(f"{self.owner.name} uses JVM opcode {op}, which is not translated")

    def translate(self) -> None:
        falls = True
        while (at := self.code.at) < len(self.code.data):
            if not falls:
                self.stack = list(self.stacks.get(at, []))
            elif at in self.stacks:
                self.go_to(at)
            self.lines.append(f":at{at}")
            if any(at == handler for _, _, handler, _ in self.tries):
                self.push("L", "move-exception")
            op = self.code.one("B")
            self.step(op, at)
            falls = not (op in (167, 191) or 170 <= op <= 177)
        self.lines.append(f":at{self.code.at}")

    def smali(self) -> Iterator[str]:
        self.translate()
        count = sum(map(width, self.parameters))
        yield f".registers {self.top}"

        def name(found: re.Match[str]) -> str:
            number = int(found[1])
            return f"p{number}" if number < count else f"v{number - count}"

        yield from (re.sub("\0(\\d+)\0", name, line) for line in self.lines)
        for start, end, handler, caught in self.tries:
            kind = f".catch {self.owner.type(caught)}" if caught else ".catchall"
            yield f"{kind} {{:at{start} .. :at{end}}} :at{handler}"
        yield from self.payloads
