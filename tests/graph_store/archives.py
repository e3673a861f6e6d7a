"""Small contents, and a query, for the store's tests."""

from dataclasses import replace

from graph_store.contents import Contents, Edge, Entity, Holding, Revision
from graph_store.views import Published, View


def archive(*numbers: str) -> Contents:
    """Holdings with these 档号, all about copper."""
    return Contents(
        [Holding(number, f"报告{number}", f"报告{number}", 1985, "目录.csv") for number in numbers],
        {"commodity": [Entity("铜")]},
        {("commodity", "commodity"): [Edge(number, "铜", "矿种") for number in numbers]},
    )


def copper_holdings(view: View) -> list[str]:
    cypher = "MATCH (h:Holding)-[:矿种]->(c:Commodity) WHERE c.name IN $p RETURN h.name ORDER BY h.name"
    return [name for (name,) in view.run(cypher, {"p": ["铜"]})]


def both_views(published: Published) -> tuple[list[str], list[str]]:
    return published.read(False, copper_holdings), published.read(True, copper_holdings)


def revision(base: str, removed: list[str], added: list[str]) -> Revision:
    return Revision(base, replace(archive(*removed), entities={}), replace(archive(*added), entities={}))
