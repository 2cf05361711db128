#!/usr/bin/env python3
"""Writes age_logic.py in each engine's language. With --check it only says whether the files are up to date."""
import inspect
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from age_logic import FUNCTIONS, Term

NOTICE = "Made from age_logic.py by write_engines.py. Change those, and not this."

# Shaders hold each kind of key as a texture array, so any number of keys takes eight look-ups.
BLEND = """\
// `years` are the keys' ages. `surface` gets the sheen, the roughness and the metalness, and `normal` runs from 0 to 1.
void patina_blend_keys({array} base_colours, {array} surfaces, {array} timings, {array} normals,{sampler}
    float years[{keys}], int count, float age, {v}2 uv, out {v}4 colour, out {v}3 surface, out {v}3 normal) {{
  int key = 0;
  for (int i = 1; i < count - 1; i++) {{
    if (age > years[i]) key = i;
  }}
  {v}3 early = {v}3(uv, float(key));
  {v}3 late = {v}3(uv, float(key + 1));
  {v}3 timing = {timing_late}.rgb;
  float weight = patina_key_weight(age, years[key], years[key + 1], timing.r, timing.g);
  colour = {mix}({colour_early}, {colour_late}, weight);
  surface = {mix}({surface_early}.rgb, {surface_late}.rgb, weight);
  float relief = {mix}({timing_early}.b, timing.b, weight);
  normal = {mix}({normal_early}.rgb, {normal_late}.rgb, relief);
}}
"""


@dataclass(frozen=True)
class Dialect:
    keys: str = "PATINA_KEYS"
    array: str = "sampler2DArray"
    sampler: str = ""
    v: str = "vec"
    mix: str = "mix"
    look_up: str = "texture({}, {})"
    decode: str = "{}"  # a base colour, as it was looked up


def parameters(function: Callable[..., Term]) -> list[str]:
    return list(inspect.signature(function).parameters)


def trace(function: Callable[..., Term]) -> list[tuple[str, str, list[Any]]]:
    """Each step's name, operation and operands, which are floats, parameters or steps. The last is the result."""
    steps: list[tuple[str, str, list[Any]]] = []

    def record(operation: str, operands: list[Any]) -> str:
        steps.append((f"t{len(steps)}", operation, operands))
        return steps[-1][0]

    function(*(Term(record, name) for name in parameters(function)))
    return steps


def shader_function(function: Callable[..., Term]) -> str:
    signs = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
    steps = trace(function)
    uses = [operand for _, _, operands in steps for operand in operands]
    inline: dict[str, str] = {}
    lines = []
    for name, operation, operands in steps:
        texts = [inline.get(each, str(each)) for each in operands]
        is_infix = operation in signs
        text = f" {signs[operation]} ".join(texts) if is_infix else f"{operation}({', '.join(texts)})"
        if name == steps[-1][0]:
            lines.append(f"  return {text};")
        elif uses.count(name) == 1 and len(text) < 50:
            inline[name] = f"({text})" if is_infix else text
        else:
            lines.append(f"  float {name} = {text};")
    declared = ", ".join(f"float {name}" for name in parameters(function))
    return "\n".join([f"// {function.__doc__}", f"float patina_{function.__name__}({declared}) {{", *lines, "}", ""])


def shader(dialect: Dialect) -> str:
    look_ups = {f"{kind}_{key}": dialect.look_up.format(array, key) for key in ("early", "late")
                for kind, array in (("colour", "base_colours"), ("surface", "surfaces"), ("timing", "timings"))}
    for key, layer in (("early", 0.0), ("late", 1.0)):
        look_ups[f"colour_{key}"] = dialect.decode.format(look_ups[f"colour_{key}"])
        look_ups[f"normal_{key}"] = dialect.look_up.format("normals", f"{dialect.v}3(uv, {layer})")
    return "\n".join([*map(shader_function, FUNCTIONS), BLEND.format(**vars(dialect), **look_ups)])


def materialx_function(function: Callable[..., Term]) -> str:
    name = f"patina_{function.__name__}"
    lines = [f'  <nodedef name="ND_{name}" node="{name}" doc="{function.__doc__}">',
             *(f'    <input name="{each}" type="float" value="0.0" />' for each in parameters(function)),
             '    <output name="out" type="float" />', "  </nodedef>",
             f'  <nodegraph name="NG_{name}" nodedef="ND_{name}">']
    steps = trace(function)
    for step, operation, operands in steps:
        lines.append(f'    <{operation} name="{step}" type="float">')
        for port, operand in zip(["in"] if len(operands) == 1 else ["in1", "in2"], operands):
            source = "value" if isinstance(operand, float) else (
                "interfacename" if operand in parameters(function) else "nodename")
            lines.append(f'      <input name="{port}" type="float" {source}="{operand}" />')
        lines.append(f"    </{operation}>")
    lines += [f'    <output name="out" type="float" nodename="{steps[-1][0]}" />', "  </nodegraph>", ""]
    return "\n".join(lines)


def engine_files() -> dict[str, str]:
    """By their paths from this folder."""
    hlsl = Dialect(array="Texture2DArray", sampler=" SamplerState state,", v="float", mix="lerp",
                   look_up="{}.Sample(state, {})")
    godot = Dialect(keys="32", decode="patina_linear({})")
    glsl = shader(Dialect()).replace("`", "'")
    return {
        "../page/src/age-logic.ts": f"// {NOTICE}\nexport const ageLogic = `\n{glsl}`;\n",
        "godot/addons/patina_ages/age_logic.gdshaderinc": f"// {NOTICE}\n\n{shader(godot)}",
        "hlsl/patina_ages.hlsl": f"// {NOTICE}\n// Define PATINA_KEYS as the length of your array of years.\n"
                                 f"#ifndef PATINA_KEYS\n#define PATINA_KEYS 32\n#endif\n\n{shader(hlsl)}",
        "materialx/patina_ages.mtlx": f'<?xml version="1.0"?>\n<!-- {NOTICE} -->\n<materialx version="1.39">\n'
                                      f'{"".join(map(materialx_function, FUNCTIONS))}</materialx>\n',
    }


def main() -> None:
    for name, text in engine_files().items():
        file = Path(__file__).parent / name
        if sys.argv[1:] != ["--check"]:
            file.write_text(text)
        elif file.read_text() != text:
            sys.exit(f"{name} is out of date; run apps/engines/write_engines.py")


if __name__ == "__main__":
    main()
