// For staff: accepting and rejecting merges and inferred facts, and undoing either.

import { useState } from "preact/hooks";
import type { Failure } from "./client";
import type { ReviewItem, ReviewItems } from "./replies";
import { Loaded, number, Trouble, useLoading, useShared, Waiting } from "./shared";

const SHELVES = [
  { label: "存疑的单位", shelf: "waiting", kind: "merge", empty: "没有存疑的单位。" },
  {
    label: "缺失的事实",
    shelf: "waiting",
    kind: "missing",
    empty: "没有待审的建议。运行 diwen suggest 可以得到建议。",
  },
  { label: "可疑的记载", shelf: "waiting", kind: "doubted", empty: "没有待审的记载。运行 diwen suggest 可以查找。" },
  { label: "自动合并", shelf: "merged", kind: null, empty: "没有尚未核对的自动合并。" },
  { label: "已决定", shelf: "decided", kind: null, empty: "还没有作出过决定。" },
];
type Shelf = (typeof SHELVES)[number];

export default function Review() {
  const [shown, setShown] = useState({ shelf: SHELVES[0], offset: 0, visit: 0 });
  const open = (shelf: Shelf, offset = 0) => setShown({ shelf, offset, visit: shown.visit + 1 });
  return (
    <>
      <nav class="shelves" aria-label="审核事项">
        {SHELVES.map((shelf) => (
          <button aria-pressed={shelf === shown.shelf} onClick={() => open(shelf)}>
            {shelf.label}
          </button>
        ))}
      </nav>
      <Listing key={shown.visit} shelf={shown.shelf} offset={shown.offset} turn={(to) => open(shown.shelf, to)} />
    </>
  );
}

function Listing({ shelf, offset, turn }: { shelf: Shelf; offset: number; turn: (offset: number) => void }) {
  const { client } = useShared();
  const page = useLoading(() => client.call<ReviewItems>("review", { shelf: shelf.shelf, kind: shelf.kind, offset }));
  const [release, setRelease] = useState(false);
  // Rows that are decided here stay in sight but leave the shelf, so the next page starts that much earlier.
  const [gone, setGone] = useState(0);
  const moved = (isDecided: boolean) =>
    setGone((count) => count + (isDecided === (shelf.shelf === "decided") ? -1 : 1));
  return (
    <Loaded from={page}>
      {({ total, items }) =>
        !items.length ? (
          <p class="empty">{shelf.empty}</p>
        ) : (
          <>
            <div class="heading">
              <p class="aside">
                共 {number(total)} 条，这是第 {number(offset + 1)} 至 {number(offset + items.length)}{" "}
                条。决定立即生效，随时可以撤销。
              </p>
              {shelf.kind === "missing" && (
                <label>
                  <input type="checkbox" checked={release} onChange={() => setRelease(!release)} /> 接受时也向访客开放
                </label>
              )}
            </div>
            <ul>
              {items.map((item) => (
                <Row key={item.id} item={item} isMerged={shelf.shelf === "merged"} release={release} moved={moved} />
              ))}
            </ul>
            <div class="shelves">
              {offset > 0 && <button onClick={() => turn(0)}>回到开头</button>}
              {offset + items.length < total && (
                <button onClick={() => turn(offset + items.length - gone)}>下一页</button>
              )}
            </div>
          </>
        )
      }
    </Loaded>
  );
}

type RowProps = { item: ReviewItem; isMerged: boolean; release: boolean; moved: (isDecided: boolean) => void };

function Row({ item, isMerged, release, moved }: RowProps) {
  const { client, show, announce } = useShared();
  const [state, setState] = useState<{ effect: string; busy?: boolean; failure?: Failure }>({ effect: item.effect });
  const act = (action: string) => {
    if (state.busy) return;
    setState({ effect: state.effect, busy: true });
    client.decide<ReviewItems>({ action, ids: [item.id], release }).then(
      ({ items }) => {
        setState({ effect: items[0]?.effect ?? "" });
        announce(items[0]?.effect ?? "已撤销");
        moved(items.length > 0);
      },
      (failure) => setState({ effect: state.effect, failure }),
    );
  };
  // The first button stays in place, so the keyboard's focus does too.
  return (
    <li aria-busy={!!state.busy}>
      <div>
        <h3>{item.proposal}</h3>
        {item.holding && (
          <button class="link" onClick={() => show({ kind: "holding", id: item.holding! })}>
            {item.holding} {item.title}
          </button>
        )}
        <p class="aside">
          {!isMerged && `得分 ${item.score.toFixed(2)}。`}
          {item.reason}
        </p>
        {state.failure && <Trouble failure={state.failure} />}
      </div>
      <div class="verdict">
        {state.busy ? <Waiting text="正在更新" /> : state.effect && <strong>{state.effect}</strong>}
        <button onClick={() => act(state.effect ? "undo" : "accept")}>{state.effect ? "撤销" : "接受"}</button>
        {!state.effect && <button onClick={() => act("reject")}>否决</button>}
      </div>
    </li>
  );
}
