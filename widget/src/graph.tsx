// The graph view. A click on a node fetches a few more of its edges.

import { useMemo, useState } from "preact/hooks";
import { Failure } from "./client";
import { colourOf } from "./colours";
import { type Arrow, Drawing, MOST_NODES, type Placed } from "./drawing";
import type { Answer, GraphNode, Subgraph } from "./replies";
import { Loaded, number, Trouble, useLoading, useShared } from "./shared";
import { boundsOf, Viewport } from "./viewport";

const LINE_LENGTH = 9;

const radiusOf = (node: Placed) => (node.type === "holding" ? 17 : 12);

export default function Graph({ of }: { of: Answer | GraphNode }) {
  const { client } = useShared();
  const first = useLoading(() =>
    "context" in of
      ? client.call<Subgraph>("graph", { context: of.context })
      : client.call<Subgraph>("node", { type: of.type, name: of.name }),
  );
  return (
    <Loaded from={first}>
      {(piece) => (piece.nodes.length ? <Explorer first={piece} /> : <p class="empty">没有可以画出的关系。</p>)}
    </Loaded>
  );
}

function Explorer({ first }: { first: Subgraph }) {
  const { client, opening, show } = useShared();
  const drawing = useMemo(() => new Drawing(), []);
  const [focus, setFocus] = useState(() => ({ nodes: drawing.add(first) ?? [], around: first.around }));
  const [failure, setFailure] = useState<Failure>();
  const { nodes, arrows } = drawing;
  const chosen = focus.around ? focus.nodes[0] : undefined;
  const typeName = (type: string) => opening?.types[type] ?? type;
  const hasMore = ({ edges }: Placed) => !edges || edges.shown < edges.total;

  async function expand(node: Placed) {
    setFailure(undefined);
    try {
      if (hasMore(node)) {
        const piece = await client.call<Subgraph>("node", {
          type: node.type,
          name: node.name,
          offset: node.edges?.shown,
        });
        if (!drawing.add(piece)) throw new Failure(`一张图最多画 ${MOST_NODES} 个节点。可以从这里另开一张图。`, false);
      }
    } catch (error) {
      setFailure(error as Failure);
    }
    const near = drawing.arrows.filter(({ source, target }) => source === node || target === node);
    setFocus({ nodes: [node, ...near.flatMap(({ source, target }) => [source, target])], around: true });
  }

  // Made once for each change, so that dragging the view redraws nothing.
  const picture = useMemo(
    () => (
      <>
        {arrows.map((arrow) => (
          <Edge arrow={arrow} faint={!!chosen && arrow.source !== chosen && arrow.target !== chosen} />
        ))}
        {nodes.map((node) => (
          <g
            class={`node ${node === chosen ? "chosen" : ""}`}
            transform={`translate(${node.x} ${node.y})`}
            role="button"
            tabindex={0}
            aria-label={`${typeName(node.type)}：${node.label}`}
            onClick={() => expand(node)}
            onKeyDown={(event) => (event.key === "Enter" || event.key === " ") && expand(node)}
          >
            <title>{node.label}</title>
            <circle r={radiusOf(node)} fill={colourOf(node.type)} />
            {linesOf(node.label).map((line, place) => (
              <text y={radiusOf(node) + 16 + 15 * place}>{line}</text>
            ))}
          </g>
        ))}
      </>
    ),
    [focus],
  );

  return (
    <>
      <ul class="legend" aria-label="图例">
        {[...new Set(nodes.map((node) => node.type))].map((type) => (
          <li>
            <i class="dot" style={{ background: colourOf(type) }} /> {typeName(type)}
          </li>
        ))}
      </ul>
      <Viewport
        label="关系图"
        bounds={boundsOf(focus.nodes.map(({ x, y }) => [x, y]))}
        margin={60}
        zooms={[0.15, 3]}
        fits={[0.62, 1.1]}
        anchor={chosen}
      >
        {(view) => <g transform={view.toString()}>{picture}</g>}
      </Viewport>
      <footer>
        <p role="status">
          {chosen && <b>{chosen.label} </b>}
          <span class="aside">
            {chosen?.edges && `已画出 ${number(chosen.edges.total)} 条关系中的 ${chosen.edges.shown} 条。`}
            {!chosen && `已画出 ${number(first.total)} 份资料中的 ${first.shown} 份。`}
            点击节点可以展开。
          </span>
        </p>
        {chosen && hasMore(chosen) && <button onClick={() => expand(chosen)}>继续展开</button>}
        {chosen?.type === "holding" && (
          <button onClick={() => show({ kind: "holding", id: chosen.name })}>资料详情</button>
        )}
        {chosen && chosen !== nodes[0] && (
          <button onClick={() => show({ kind: "graph", of: chosen })}>另开一张图</button>
        )}
        {failure && <Trouble failure={failure} />}
      </footer>
      <ul class="unseen" aria-label="图中的关系">
        {arrows.map(({ source, target, labels }) => (
          <li>{`${source.label}的${[...labels].join("、")}是${target.label}`}</li>
        ))}
      </ul>
    </>
  );
}

function Edge({ arrow: { source, target, labels }, faint }: { arrow: Arrow; faint: boolean }) {
  const length = Math.hypot(target.x - source.x, target.y - source.y);
  const angle = (Math.atan2(target.y - source.y, target.x - source.x) * 180) / Math.PI;
  const tip = length - radiusOf(target) - 3;
  const names = [...labels];
  return (
    <g
      class={`edge ${faint ? "faint" : ""}`}
      transform={`translate(${source.x} ${source.y}) rotate(${angle})`}
      aria-hidden="true"
    >
      <title>{names.join("、")}</title>
      <path d={`M${radiusOf(source)} 0H${tip}`} />
      <path class="head" d={`M${tip} 0l-8 -3.5v7z`} />
      <text transform={`translate(${length / 2}) rotate(${Math.abs(angle) > 90 ? 180 : 0})`} y={4}>
        {names.length > 1 ? `${names[0]}等${names.length}项` : names[0]}
      </text>
    </g>
  );
}

/** Two lines at most. Long titles and units are told apart by their ends, so it is the start that goes. */
function linesOf(label: string): string[] {
  const all = [...label];
  if (all.length <= LINE_LENGTH || /^[ -~]{0,18}$/.test(label)) return [label];
  const kept = all.length > 2 * LINE_LENGTH ? ["…", ...all.slice(1 - 2 * LINE_LENGTH)] : all;
  const half = Math.ceil(kept.length / 2);
  return [kept.slice(0, half).join(""), kept.slice(half).join("")];
}
