// The part of the graph that has been fetched so far, and where its nodes stand.

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { GraphNode, Subgraph } from "./replies";

export const MOST_NODES = 150;

export type Placed = GraphNode & { x: number; y: number; edges?: { shown: number; total: number } };
/** All the relations from one node to another share an arrow. */
export type Arrow = { source: Placed; target: Placed; labels: Set<string> };

const keyOf = (node: GraphNode) => `${node.type}\n${node.name}`;

export class Drawing {
  private readonly placed = new Map<string, Placed>();
  private readonly joined = new Map<string, Arrow>();

  get nodes(): Placed[] {
    return [...this.placed.values()];
  }

  get arrows(): Arrow[] {
    return [...this.joined.values()];
  }

  /** Returns the piece's nodes, or null if they would be too many to draw. */
  add(piece: Subgraph): Placed[] | null {
    const fresh = piece.nodes.filter((node) => !this.placed.has(keyOf(node)));
    if (this.placed.size + fresh.length > MOST_NODES) return null;
    const origin = piece.around ? this.placed.get(keyOf(piece.nodes[0])) : undefined;
    fresh.forEach((node, place) => {
      const [angle, distance] = [place * 2.4, 30 * Math.sqrt(place + (origin ? 1 : 0))];
      const [x, y] = origin ? [origin.x * 1.2, origin.y * 1.2] : [0, 0];
      this.placed.set(keyOf(node), { ...node, x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) });
    });
    const nodes = piece.nodes.map((node) => this.placed.get(keyOf(node))!);
    for (const { start, end, label } of piece.edges) {
      const [source, target] = [nodes[start], nodes[end]];
      const key = `${keyOf(source)}\n${keyOf(target)}`;
      if (!this.joined.has(key)) this.joined.set(key, { source, target, labels: new Set() });
      this.joined.get(key)!.labels.add(label);
    }
    if (piece.around) nodes[0].edges = { shown: piece.shown, total: piece.total };
    if (fresh.length) this.settle(origin ? 0.5 : 1);
    return nodes;
  }

  /** In one go, with no animation: a node that keeps moving is hard to click. */
  private settle(heat: number): void {
    const wide = innerWidth > innerHeight;
    forceSimulation(this.nodes)
      .alpha(heat)
      .force("links", forceLink(this.arrows).distance(170))
      .force("apart", forceManyBody().strength(-900).distanceMax(320))
      .force(
        "room",
        forceCollide<Placed>((node) => (node.label.length > 6 ? 68 : 42)),
      )
      .force("x", forceX().strength(wide ? 0.03 : 0.2))
      .force("y", forceY().strength(wide ? 0.16 : 0.03))
      .stop()
      .tick(250);
  }
}
