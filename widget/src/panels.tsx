// What opens over the conversation. Panels stack, and those underneath keep their state.

import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "./icons";
import { Modal } from "./modal";
import { onDemand, type Panel } from "./shared";

const Holding = onDemand(() => import("./holding"));
const Graph = onDemand(() => import("./graph"));
const CoverageMap = onDemand(() => import("./map"));
const UnansweredLog = onDemand(() => import("./unanswered"));
const Review = onDemand(() => import("./review"));

const TITLES = { holding: "资料详情", graph: "知识图谱", map: "图幅覆盖", unanswered: "未答问题", review: "审核" };

export function Panels({ stack, setStack }: { stack: Panel[]; setStack: (stack: Panel[]) => void }) {
  const top = stack[stack.length - 1];
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current!.focus(), [top]);
  return (
    <Modal kind="panels" label={TITLES[top.kind]} close={() => setStack([])}>
      {(dismiss) => (
        <>
          <header>
            {stack.length > 1 && <IconButton name="back" label="返回" onClick={() => setStack(stack.slice(0, -1))} />}
            <h2 ref={heading} tabindex={-1} key="heading">
              {TITLES[top.kind]} {"of" in top && <small>{"label" in top.of ? top.of.label : top.of.understood}</small>}
            </h2>
            <IconButton name="close" label="关闭" onClick={dismiss} />
          </header>
          {stack.map((panel) => (
            <div class={`panel ${panel.kind}`} hidden={panel !== top}>
              {panel.kind === "holding" && <Holding id={panel.id} />}
              {panel.kind === "graph" && <Graph of={panel.of} />}
              {panel.kind === "map" && <CoverageMap of={panel.of} />}
              {panel.kind === "unanswered" && <UnansweredLog />}
              {panel.kind === "review" && <Review />}
            </div>
          ))}
        </>
      )}
    </Modal>
  );
}
