"""The graph, or the part around one entity, as a diagram."""

from collections import defaultdict

from ..errors import AgelError
from ..program_graph.notation import Diagram
from ..store.triples import Triples

Triple = tuple[str, str, str]

MOST_FACTS = 300  # Mermaid draws 500 arrows at most, and people read fewer
_DESCRIBING = ("type", "label", "name")


def draw(triples: Triples, around: str | None, relation: str, depth: int) -> Diagram:
    """Types and properties are written inside an entity's box, and relations between entities are arrows."""
    facts = _near(triples, around, relation, depth) if around else triples.matching(("", relation))
    if not facts:
        raise AgelError("There is no such fact to draw.")
    shown = sorted(facts[:MOST_FACTS])
    properties, links = defaultdict[str, list[str]](list), []
    for subject, name, value in shown:
        if relation or (name not in _DESCRIBING and (value == around or triples.count((value,)))):
            links.append((subject, name, value))
        else:
            properties[subject].append(f"{name}: {value}")
    diagram = Diagram()

    def box(entity: str) -> int:
        return diagram.node(
            entity, "verdict" if entity == around else "rule", entity, *properties.get(entity, ())
        )

    diagram.links += [(box(subject), box(value), name) for subject, name, value in links]
    for entity in properties:
        box(entity)
    if len(facts) > len(shown):
        diagram.node((), "note", f"only the first {MOST_FACTS} facts", "name an entity or a relation")
    return diagram


def _near(triples: Triples, entity: str, relation: str, depth: int) -> list[Triple]:
    """Nearest first. Sharing a type or a property does not make two entities neighbours."""
    found: dict[Triple, None] = {}
    seen, rim = {entity}, [entity]
    for _ in range(depth):
        for name in rim:
            if len(found) > MOST_FACTS:
                return list(found)
            is_entity = relation or name == entity or triples.count((name,))
            if is_entity:
                found |= dict.fromkeys(
                    triples.matching((name, relation)) + triples.matching(("", relation, name))
                )
        rim = sorted(
            {end for subject, name, value in found if name != "type" for end in (subject, value)} - seen
        )
        seen.update(rim)
    for name in () if relation else rim[:MOST_FACTS]:  # the outermost show their properties too
        found |= {fact: None for fact in triples.matching((name,)) if not triples.count((fact[2],))}
    return list(found)
