"""MaterialX's published node definitions, and a check of a document against them."""
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Those of the specification's list that Patina writes.
COLOUR_SPACES = {"srgb_texture", "lin_rec709", "acescg"}


@dataclass(frozen=True)
class Definition:
    category: str
    inputs: dict[str, str]  # types by name
    outputs: dict[str, str]


def ports(element: Element, tag: str) -> dict[str, str]:
    return {port.attrib["name"]: port.attrib["type"] for port in element.findall(tag)}


def read_definitions(libraries: Path) -> dict[str, Definition]:
    """From MaterialX's `libraries` folder, or from one file that has its documents end to end."""
    files = sorted(libraries.rglob("*.mtlx")) if libraries.is_dir() else [libraries]
    text = re.sub(r"<!--.*?-->", "", "".join(file.read_text(errors="replace") for file in files), flags=re.DOTALL)
    found = map(ElementTree.fromstring, re.findall(r"<nodedef\s[^>]*[^/]>.*?</nodedef>", text, flags=re.DOTALL))
    return {each.attrib["name"]: Definition(each.attrib["node"], ports(each, "input"), ports(each, "output"))
            for each in found}


def named_child(parent: Element, name: str) -> Element:
    (child,) = (child for child in parent if child.get("name") == name)
    return child


def input_fault(port: Element, scope: Element, document: Element, folder: Path) -> str | None:
    """Of an input, or of a node graph's output."""
    kind = port.attrib["type"]
    if sum(key in port.attrib for key in ("value", "nodename", "nodegraph", "interfacename")) != 1:
        return "needs one value or one connection"
    if port.get("colorspace", "lin_rec709") not in COLOUR_SPACES:
        return "has an unknown colour space"
    try:
        if "nodegraph" in port.attrib:
            given = named_child(named_child(document, port.attrib["nodegraph"]), port.attrib["output"]).get("type")
        elif "nodename" in port.attrib:
            given = named_child(scope, port.attrib["nodename"]).get("type")
        elif "interfacename" in port.attrib:
            definition = named_child(document, scope.attrib["nodedef"])
            given = named_child(definition, port.attrib["interfacename"]).get("type")
        elif kind == "filename":
            return None if any(folder.glob(port.attrib["value"].replace("<UDIM>", "1???"))) else "names no file"
        else:
            {"float": float, "integer": int, "string": str}[kind](port.attrib["value"])
            given = kind
    except (KeyError, ValueError):
        return "has a value or a connection that can't be read"
    return None if given == kind else f"is a {kind}, and is fed a {given}"


def document_faults(file: Path, definitions: dict[str, Definition]) -> list[str]:
    """A node must have a definition with its category and type, and with each of its inputs by name and by type."""
    document = ElementTree.parse(file).getroot()
    definitions = definitions | read_definitions(file)
    faults = []
    for scope in (document, *document.findall("nodegraph")):
        names = [child.attrib["name"] for child in scope]
        faults += [f"{name} is no name of its own" for name in names
                   if names.count(name) > 1 or not re.fullmatch(r"[A-Za-z_]\w*", name, flags=re.ASCII)]
        for node in scope:
            if node.tag in ("nodedef", "nodegraph", "geominfo"):
                continue
            if node.tag != "output" and not any(
                    each.category == node.tag and list(each.outputs.values()) == [node.get("type")]
                    and ports(node, "input").items() <= each.inputs.items() for each in definitions.values()):
                faults.append(f"{node.get('name')} fits no definition of {node.tag}")
            for port in [node] if node.tag == "output" else node:
                if fault := input_fault(port, scope, document, file.parent):
                    faults.append(f"{node.get('name')}.{port.get('name')} {fault}")
    return faults
